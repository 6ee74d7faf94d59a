package viz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
)

// Plan draws a plan's steps, with an arrow to each from those that it must follow. The critical path is marked, unless
// every step is on it. Several plans are drawn one after another, as the stages of a sequence.
func Plan(plans ...*goap.Plan) *Diagram {
	d := &Diagram{}
	last, first := d.add(node{label: "start", form: milestoneForm, look: neutral()}), 1
	for i, plan := range plans {
		goal := node{label: "goal", detail: "cost " + printable.Amount(plan.Cost), form: milestoneForm, look: succeeded()}
		if len(plans) > 1 {
			goal.label += " " + strconv.Itoa(i+1)
		}
		last = d.addPlan(plan, last, goal)
		d.describePlan(plan, first)
		d.text = append(d.text, goal.label+": "+goal.detail)
		first += len(plan.Steps)
	}
	const widest = 8 // steps in a row
	d.tall = first > widest
	return d
}

// addPlan puts a plan between the node start and a new goal node, whose index it returns.
func (d *Diagram) addPlan(plan *goap.Plan, start int, goal node) int {
	base, critical := len(d.nodes), criticalSteps(plan)
	followed := make([]bool, len(plan.Steps))
	for i, earlier := range plan.Dependencies() {
		n := node{label: plan.Steps[i].Action, detail: "cost " + printable.Amount(plan.Steps[i].Cost), look: neutral()}
		if critical[i] {
			n.look = marked()
		}
		d.add(n)
		if len(earlier) == 0 {
			d.link(start, base+i, "")
		}
		for _, step := range earlier {
			d.link(base+step, base+i, "")
			followed[step] = true
		}
	}
	end := d.add(goal)
	for i := range plan.Steps {
		if !followed[i] {
			d.link(base+i, end, "")
		}
	}
	if len(plan.Steps) == 0 {
		d.link(start, end, "")
	}
	return end
}

// describePlan writes the steps in waves: those of one wave depend only on earlier waves.
func (d *Diagram) describePlan(plan *goap.Plan, first int) {
	dependencies, critical := plan.Dependencies(), criticalSteps(plan)
	waves, order, width := make([]int, len(plan.Steps)), make([]int, len(plan.Steps)), 0
	for i, earlier := range dependencies {
		for _, step := range earlier {
			waves[i] = max(waves[i], waves[step]+1)
		}
		order[i], width = i, max(width, printable.Width(caption(plan.Steps[i].Action)))
	}
	slices.SortStableFunc(order, func(a, b int) int { return waves[a] - waves[b] })

	for at, i := range order {
		opens := at == 0 || waves[order[at-1]] != waves[i]
		closes := at == len(order)-1 || waves[order[at+1]] != waves[i]
		line := fmt.Sprintf("%s %2d. %s  cost %s", bracket(opens, closes), first+i,
			printable.Pad(caption(plan.Steps[i].Action), width), printable.Amount(plan.Steps[i].Cost))
		if earlier := dependencies[i]; len(earlier) > 0 {
			numbers := make([]string, len(earlier))
			for j, step := range earlier {
				numbers[j] = strconv.Itoa(first + step)
			}
			line += ", after " + strings.Join(numbers, " ")
		}
		if critical[i] {
			line += ", critical"
		}
		d.text = append(d.text, line)
	}
}

func bracket(opens, closes bool) string {
	switch {
	case opens && closes:
		return "─"
	case opens:
		return "┌"
	case closes:
		return "└"
	}
	return "│"
}

func criticalSteps(plan *goap.Plan) []bool {
	critical := make([]bool, len(plan.Steps))
	if path := plan.CriticalPath(); len(path) < len(plan.Steps) {
		for _, step := range path {
			critical[step] = true
		}
	}
	return critical
}
