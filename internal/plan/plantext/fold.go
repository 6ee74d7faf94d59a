package plantext

import (
	"slices"

	"github.com/goapher/goapher/goap"
)

// A Group is one step of a plan, or instances of one template.
type Group struct {
	// Name is that of the step, or else the template's with a count: "drain ×5".
	Name  string
	Steps []int
	Cost  float64
	// After lists the earlier groups that it follows, in ascending order.
	After []int
}

// Fold groups the instances of each template, in an order that a plan could have. Instances on either side of a plain
// step, as a canary and the rest are, stay apart. A plan with no instances has a group for each step.
func Fold(plan *goap.Plan) []Group {
	type kind struct {
		template string
		phase    int // how many plain steps lie on the longest way to it
	}
	var groups []Group
	dependencies := plan.Dependencies()
	phases, groupOf, known := make([]int, len(plan.Steps)), make([]int, len(plan.Steps)), map[kind]int{}
	for i, step := range plan.Steps {
		for _, earlier := range dependencies[i] {
			phases[i] = max(phases[i], phases[earlier])
		}
		at, ok := known[kind{step.Template, phases[i]}]
		if !ok {
			at, groups = len(groups), append(groups, Group{Name: step.Action})
		}
		if step.Template == "" {
			phases[i]++
		} else {
			known[kind{step.Template, phases[i]}] = at
		}
		g := &groups[at]
		groupOf[i], g.Steps, g.Cost = at, append(g.Steps, i), g.Cost+step.Cost
		if ok {
			g.Name = times(step.Template, len(g.Steps))
		}
	}
	for i, earlier := range dependencies {
		for _, step := range earlier {
			if g := &groups[groupOf[i]]; groupOf[step] < groupOf[i] && !slices.Contains(g.After, groupOf[step]) {
				g.After = append(g.After, groupOf[step])
			}
		}
	}
	for i := range groups {
		slices.Sort(groups[i].After)
	}
	return groups
}
