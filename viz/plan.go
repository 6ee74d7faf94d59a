package viz

import (
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/plantext"
	"github.com/goapher/goapher/internal/text/printable"
)

// Plan draws a plan's steps, with an arrow to each from those that it must follow. The critical path is marked, unless
// every step is on it. Several plans are drawn one after another, as the stages of a sequence.
//
// The instances of a template share one node, with their count. The arrows from a step with an outcome say what the plan
// assumes, and a dashed one leads to each of [goap.Branch.Otherwise] and [goap.Plan.Timeouts].
func Plan(plans ...*goap.Plan) *Diagram {
	d := &Diagram{}
	last, first := d.add(node{label: "start", form: milestoneForm, look: neutral()}), 1
	for i, plan := range plans {
		folded, goal := fold(plan), "goal"
		if len(plans) > 1 {
			goal += " " + strconv.Itoa(i+1)
		}
		end := folded.end(goal)
		last = d.addPlan(folded, edge{from: last}, end)
		d.describePlan(folded, first)
		d.text = append(d.text, end.label+": "+end.detail)
		first += len(folded.groups)
	}
	const widest = 8 // steps in a row
	d.tall = first > widest || slices.ContainsFunc(d.edges, func(e edge) bool { return e.label != "" })
	return d
}

// A foldedPlan has a group for each node that it is drawn with.
type foldedPlan struct {
	*goap.Plan
	groups   []plantext.Group
	critical []bool // by group
	// branches holds those of each group's first step, which stands for the others.
	branches [][]goap.Branch
}

func fold(plan *goap.Plan) foldedPlan {
	f := foldedPlan{Plan: plan, groups: plantext.Fold(plan)}
	f.critical, f.branches = make([]bool, len(f.groups)), make([][]goap.Branch, len(f.groups))
	if path := plan.CriticalPath(); len(f.groups) == len(plan.Steps) && len(path) < len(plan.Steps) {
		for _, step := range path {
			f.critical[step] = true
		}
	}
	for _, b := range plan.Branches {
		at, first := slices.BinarySearchFunc(f.groups, b.Step, func(g plantext.Group, step int) int { return g.Steps[0] - step })
		if first {
			f.branches[at] = append(f.branches[at], b)
		}
	}
	return f
}

// end returns the node at which the plan ends: its goal, or a list.
func (f foldedPlan) end(goal string) node {
	n := node{label: goal, detail: "cost " + printable.Amount(f.Cost), form: milestoneForm, look: succeeded()}
	if f.SuccessChance > 0 {
		n.detail += "; " + printable.Chance(f.SuccessChance) + " of runs, " + printable.Mean(f.ExpectedCost) + " expected"
	}
	if list := f.list(); list != nil {
		n.label, n.look = list.Key+" is known", neutral()
	}
	return n
}

func (f foldedPlan) list() *goap.Branch {
	if i := slices.IndexFunc(f.Branches, func(b goap.Branch) bool { return b.Assumed == nil }); i >= 0 {
		return &f.Branches[i]
	}
	return nil
}

// assumed says what the plan takes a group's outcomes to be.
func (f foldedPlan) assumed(group int) string {
	var outcomes []string
	for _, b := range f.branches[group] {
		if b.Assumed != nil {
			outcomes = append(outcomes, plantext.Outcome(b, b.Assumed))
		}
	}
	return strings.Join(outcomes, ", ")
}

// addPlan puts a plan between an entry, which lacks only its target, and a new node, whose index it returns.
func (d *Diagram) addPlan(plan foldedPlan, entry edge, goal node) int {
	base, followed := len(d.nodes), make([]bool, len(plan.groups))
	for i, g := range plan.groups {
		n := node{label: g.Name, detail: "cost " + printable.Amount(g.Cost), look: neutral()}
		if plan.critical[i] {
			n.look = marked()
		}
		if entry.to = d.add(n); len(g.After) == 0 {
			d.edges = append(d.edges, entry)
		}
		for _, earlier := range g.After {
			d.link(base+earlier, base+i, plan.assumed(earlier))
			followed[earlier] = true
		}
	}
	end := d.add(goal)
	if entry.to = end; len(plan.groups) == 0 {
		d.edges = append(d.edges, entry)
	}
	for i := range plan.groups {
		if !followed[i] {
			d.link(base+i, end, plan.assumed(i))
		}
	}
	for i, branches := range plan.branches {
		for _, b := range branches {
			if b.Assumed != nil {
				d.addAlternatives(b, base+i)
			}
		}
	}
	for _, t := range plan.Timeouts {
		group := slices.IndexFunc(plan.groups, func(g plantext.Group) bool { return slices.Contains(g.Steps, t.Step) })
		d.addAlternative(t.Alternative, base+group, plantext.TimeIsUp)
	}
	if list := plan.list(); list != nil {
		d.addAlternatives(*list, end)
	}
	return end
}

func (d *Diagram) addAlternatives(b goap.Branch, from int) {
	for _, a := range b.Otherwise {
		d.addAlternative(a, from, plantext.Condition(b, a))
	}
}

func (d *Diagram) addAlternative(a goap.Alternative, from int, condition string) {
	entry := edge{from: from, label: condition, dashed: true}
	if a.Plans == nil {
		entry.to = d.add(node{label: plantext.Verdict(a), form: milestoneForm, look: failed()})
		d.edges = append(d.edges, entry)
	}
	for i, plan := range a.Plans {
		folded := fold(plan)
		end := folded.end("goal")
		end.detail = "further " + end.detail
		if i == 0 && a.Goal != "" && folded.list() == nil {
			end.label, end.look = "goal "+a.Goal, doubtful()
		}
		entry = edge{from: d.addPlan(folded, entry, end)}
	}
}
