package optimize

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// Problem asks for the plan of a task that is the least by its objectives, among those that end by the deadline.
type Problem struct {
	// Task is linked, and has its closing actions last. Of its costs, only those count that rule an action out.
	Task *task.Task
	// Timing is nil where no action has a duration.
	*Timing
	// Counted marks the variables that are counters with a capacity. It may be shorter than the task's list.
	Counted []bool
	// Objectives begins with the most important. Those after the first Ranked only break ties, and need no proof.
	Objectives []Objective
	Ranked     int
	// Deadline is [scheduling.Horizon] where there is none.
	Deadline int64
	Tuning   search.Tuning
}

// Objective is the makespan, or else a sum of weights with charges.
type Objective struct {
	Time bool
	// Weights has one for each action of the task.
	Weights []int64
	Charges []Charge
}

// Charge is a sum of weights, of which only what goes beyond Free counts.
type Charge struct {
	Weights []int64
	Free    int64
}

func sum(weights []int64, steps []int32) (total int64) {
	for _, a := range steps {
		total = min(total+weights[a], task.Infinite)
	}
	return total
}

func (o *Objective) value(steps []int32, makespan int64) int64 {
	if o.Time {
		return makespan
	}
	total := sum(o.Weights, steps)
	for _, c := range o.Charges {
		total = min(total+max(sum(c.Weights, steps)-c.Free, 0), task.Infinite)
	}
	return total
}

// values rates a plan with its closing actions.
func (p *Problem) values(steps []int32, makespan int64) []int64 {
	values := make([]int64, len(p.Objectives))
	for i := range p.Objectives {
		values[i] = p.Objectives[i].value(steps, makespan)
	}
	return values
}

// timeMatters reports whether a plan's makespan can tell for or against it.
func (p *Problem) timeMatters() bool {
	return p.Timing != nil && (p.Deadline < scheduling.Horizon || slices.ContainsFunc(p.Objectives, func(o Objective) bool { return o.Time }))
}

// firstClosing returns the number of actions that are not closing ones.
func (p *Problem) firstClosing() int {
	n := len(p.Task.Actions)
	for n > 0 && p.Task.Actions[n-1].Closing {
		n--
	}
	return n
}

// finish returns the closing actions that end a plan in a state, and whether the goal then holds.
func (p *Problem) finish(state []int32) (closing []int32, reached bool) {
	t, first := p.Task, p.firstClosing()
	if first < len(t.Actions) {
		state = slices.Clone(state)
	}
	for i := range t.Actions[first:] {
		a := &t.Actions[first+i]
		if settled := a.Effects[0]; state[settled.Var] != settled.Val && t.Holds(a.Needs, state) {
			a.Apply(state)
			closing = append(closing, a.ID)
		}
	}
	return closing, t.Holds(t.Goal, state)
}

// play leaves out the steps that cannot run. It returns the rest, the closing actions, and whether they reach the goal.
func (p *Problem) play(steps []int32) (run, closing []int32, reached bool) {
	state := slices.Clone(p.Task.Start)
	for _, id := range steps {
		if a := &p.Task.Actions[id]; !a.Closing && p.Task.Holds(a.Needs, state) {
			a.Apply(state)
			run = append(run, id)
		}
	}
	closing, reached = p.finish(state)
	return run, closing, reached
}

// workload is what the actions ask of the places, or of one group.
type workload struct {
	durations []int64
	limit     int
	holds     func(*scheduling.Job) bool
}

// workloads returns that of the places, and then one for each group.
func (p *Problem) workloads() []workload {
	loads := []workload{{limit: p.Places, holds: func(j *scheduling.Job) bool { return !j.Passive }}}
	for g, limit := range p.Groups {
		loads = append(loads, workload{limit: limit, holds: func(j *scheduling.Job) bool { return j.Group == g }})
	}
	return loads
}

// fill works out the durations, which only some workloads need.
func (w *workload) fill(p *Problem) []int64 {
	if w.durations == nil {
		w.durations = make([]int64, len(p.Task.Actions))
		for a := range p.Jobs {
			if w.holds(&p.Jobs[a]) {
				w.durations[a] = p.Jobs[a].Duration
			}
		}
	}
	return w.durations
}
