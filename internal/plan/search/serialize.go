package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// serialEffort is the work that one item may take, for each unit of its size.
const serialEffort = 2000

// serialize offers a plan that does one item after the other under the real
// conditions, each from the state that those before it leave. It is for items that
// need steps which their relaxed plans lack, such as one that frees a slot.
func (f *factored) serialize(items []subproblem) {
	state := slices.Clone(f.task.Start)
	var plan []int32
	last := int32(task.Shared)
	advance := func(factor int32, goal, visit []int32) bool {
		sub := task.Subtask{Start: state, Goal: slices.Clip(goal), Visit: visit, Keeps: func(int32) bool { return true }}
		for _, helper := range f.helpers(factor, last) {
			sub.Actions = append(sub.Actions, f.Actions(helper)...)
			if helper != factor && helper != task.Shared && f.task.Holds(f.goals.At(helper), state) {
				sub.Goal = append(sub.Goal, f.goals.At(helper)...)
			}
		}
		r := f.blind(f.projector.Project(sub))
		if !r.Found() {
			return false
		}
		for _, a := range realSteps(r.Plan, sub.Actions) {
			f.task.Actions[a].Apply(state)
			plan = append(plan, a)
		}
		last = factor
		return true
	}

	for len(items) > 0 {
		before := len(items)
		items = slices.DeleteFunc(items, func(it subproblem) bool {
			return f.meter.Before(f.limit) && advance(it.factor, f.goals.At(it.factor), it.visit)
		})
		if len(items) == before {
			return
		}
	}
	if advance(task.Shared, f.task.Goal, nil) {
		f.best.offer(f.task, plan)
	}
}

// helpers returns the factors whose actions an item may use: its own, the last
// one, those that give its prerequisites, and Shared.
func (f *factored) helpers(factor, last int32) []int32 {
	helpers := []int32{factor, last, task.Shared}
	for _, a := range f.Actions(factor) {
		for _, test := range f.task.Actions[a].Needs {
			helpers = append(helpers, f.ownerOf(test))
		}
	}
	slices.Sort(helpers)
	return slices.Compact(helpers)
}

// blind searches a small task without estimates. The other searches would not
// take a start in which a counter has a value that is not listed.
func (f *factored) blind(t *task.Task) Result {
	if t.Holds(t.Goal, t.Start) {
		return Result{}
	}
	r, held, size := Result{Cost: task.Infinite}, f.meter.Bytes, t.Size()
	f.meter.Spend(100 * size)
	c := &searchContext{task: t, meter: f.meter, space: newSpace(t), best: &r, expanded: &f.expanded}
	newAstar(c, nil).run(min(f.limit, f.meter.Spent+serialEffort*int64(size)))
	f.meter.Bytes = held
	return r
}
