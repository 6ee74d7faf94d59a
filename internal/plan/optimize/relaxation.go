package optimize

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search/radix"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// relaxation gives bounds from the task in which a test that has passed passes for good.
type relaxation struct {
	*Problem
	meter *work.Meter
	size  int
	// actions lists those that are usable and can matter to the goal. givers and needers list them by test.
	actions         []int32
	givers, needers [][]int32
	durations       []int64

	// ends holds, after a call of reach, when each action ends at the earliest.
	ends []int64
	// landmarks holds, after a call of findLandmarks, tests that fail and that every plan must make pass.
	landmarks []int32

	passes, written, residual []int64 // buffers
	missing                   []int
	marked                    []bool
	queue                     radix.Heap
}

func newRelaxation(p *Problem, meter *work.Meter) *relaxation {
	t := p.Task
	r := &relaxation{
		Problem: p, meter: meter, size: t.Size(), givers: make([][]int32, len(t.Tests)), needers: make([][]int32, len(t.Tests)),
		durations: make([]int64, len(t.Actions)), ends: make([]int64, len(t.Actions)), residual: make([]int64, len(t.Actions)),
		passes: make([]int64, len(t.Tests)), written: make([]int64, len(t.Vars)), missing: make([]int, len(t.Actions)), marked: make([]bool, len(t.Tests)),
	}
	for a, matters := range relevant(t) {
		if !matters {
			continue
		}
		r.actions, r.size = append(r.actions, int32(a)), r.size+len(t.Actions[a].Gives)
		for _, test := range t.Actions[a].Gives {
			r.givers[test] = append(r.givers[test], int32(a))
		}
		for _, test := range t.Actions[a].Needs {
			r.needers[test] = append(r.needers[test], int32(a))
		}
		if p.Timing != nil && a < len(p.Jobs) {
			r.durations[a] = p.Jobs[a].Duration
		}
	}
	return r
}

// relevant marks the usable actions that write a variable which the goal tests, or another such action.
func relevant(t *task.Task) []bool {
	actions, vars, writers := make([]bool, len(t.Actions)), make([]bool, len(t.Vars)), t.Writers()
	for tests := slices.Clone(t.Goal); len(tests) > 0; tests = tests[1:] {
		v := t.Tests[tests[0]].Var
		if vars[v] {
			continue
		}
		vars[v] = true
		for _, a := range writers.At(v) {
			if !actions[a] && usable(&t.Actions[a]) {
				actions[a], tests = true, append(tests, t.Actions[a].Needs...)
			}
		}
	}
	return actions
}

func (r *relaxation) counted(test int32) bool {
	v := r.Task.Tests[test].Var
	return int(v) < len(r.Counted) && r.Counted[v]
}

func (r *relaxation) holds(test int32, state []int32) bool {
	return r.Task.Assumed(test) || r.Task.Tests[test].Passes(state[r.Task.Tests[test].Var])
}

// makespan returns a bound on when the goal is reached from a state, which the running jobs have yet to bring about.
// Steps need not wait for each other over a counter with a capacity, so the tests on one count as passed.
func (r *relaxation) makespan(state []int32, line *scheduling.Timeline) int64 {
	clear(r.written)
	for _, job := range line.Running {
		for _, e := range r.Task.Actions[job.ID].Effects {
			r.written[e.Var] = job.End
		}
	}
	return max(line.End(), r.reach(r.durations, line.Now, func(test int32) (int64, bool) {
		if r.counted(test) {
			return line.Now, true
		}
		return max(line.Now, r.written[r.Task.Tests[test].Var]), r.holds(test, state)
	}))
}

// heaviest returns the weight of a chain of actions that every plan from a state has at least, or task.Infinite.
func (r *relaxation) heaviest(weights []int64, state []int32) int64 {
	return r.reach(weights, 0, func(test int32) (int64, bool) { return 0, r.holds(test, state) })
}

// reach is h-max: the longest chain to a test of the goal, if each test is reached by its shortest.
func (r *relaxation) reach(lengths []int64, now int64, given func(test int32) (at int64, passes bool)) (goal int64) {
	r.meter.Spend(12 * r.size)
	r.queue.Reset()
	t := r.Task
	offer := func(test int32, at int64) {
		if at < r.passes[test] {
			r.passes[test] = at
			r.queue.Push(at, test)
		}
	}
	start := func(a int32, at int64) {
		r.ends[a] = min(at+lengths[a], task.Infinite-1)
		for _, test := range t.Actions[a].Gives {
			offer(test, r.ends[a])
		}
	}
	for test := range int32(len(t.Tests)) {
		r.passes[test] = task.Infinite
		if at, passes := given(test); passes {
			offer(test, at)
		}
	}
	for a := range r.ends {
		r.ends[a] = task.Infinite + 1
	}
	for _, a := range r.actions {
		r.missing[a] = len(t.Actions[a].Needs)
		if r.missing[a] == 0 {
			start(a, now)
		}
	}
	for !r.queue.Empty() {
		if at, test := r.queue.Pop(); at == r.passes[test] {
			for _, a := range r.needers[test] {
				r.missing[a]--
				if r.missing[a] == 0 {
					start(a, at)
				}
			}
		}
	}
	for _, test := range t.Goal {
		goal = max(goal, r.passes[test])
	}
	return goal
}

// findLandmarks goes back from the goal, through the failing tests that all givers of one need.
func (r *relaxation) findLandmarks(state []int32) {
	clear(r.marked)
	r.landmarks = r.landmarks[:0]
	add := func(tests []int32) {
		for _, test := range tests {
			if !r.marked[test] && !r.holds(test, state) {
				r.marked[test], r.landmarks = true, append(r.landmarks, test)
			}
		}
	}
	add(r.Task.Goal)
	for done := 0; done != len(r.landmarks); done++ { // the list grows meanwhile
		add(r.sharedNeeds(r.landmarks[done]))
	}
}

// sharedNeeds returns tests that every giver of a test needs.
func (r *relaxation) sharedNeeds(test int32) []int32 {
	const mostCompared = 16
	givers := r.givers[test]
	if len(givers) == 0 {
		return nil
	}
	needs := r.Task.Actions[givers[0]].Needs
	if len(givers) == 1 {
		return needs
	}
	return slices.DeleteFunc(slices.Clone(needs[:min(len(needs), mostCompared)]), func(need int32) bool {
		return slices.ContainsFunc(givers[1:], func(a int32) bool { return !slices.Contains(r.Task.Actions[a].Needs, need) })
	})
}

// landmarkWeight shares the actions' weights out among the landmarks, and returns what those come to.
func (r *relaxation) landmarkWeight(weights []int64) (total int64) {
	r.meter.Spend(r.size)
	copy(r.residual, weights)
	for _, test := range r.landmarks {
		least := task.Infinite
		for _, a := range r.givers[test] {
			least = min(least, r.residual[a])
		}
		for _, a := range r.givers[test] {
			r.residual[a] -= least
		}
		total = min(total+least, task.Infinite)
	}
	return total
}

// forced returns the actions that every plan has, as jobs with the precedences that hold between their first steps in
// every plan. No plan is faster than its best schedule. A job that only holds another back until its earliest start has no action, -1.
func (r *relaxation) forced(ends []int64) (problem *scheduling.Problem, actions []int32) {
	t := r.Task
	r.findLandmarks(t.Start)
	problem = &scheduling.Problem{Limits: scheduling.Limits{Places: r.Places, Groups: r.Groups}}
	sole := func(test int32) bool {
		return r.marked[test] && len(r.givers[test]) == 1 && int(r.givers[test][0]) < len(r.Jobs)
	}
	jobs := map[int32]int{}
	var add func(a int32) int
	add = func(a int32) int {
		if i, known := jobs[a]; known {
			return i
		}
		job, open := r.Jobs[a], false
		for _, test := range t.Actions[a].Needs {
			if sole(test) && !r.counted(test) {
				job.After = append(job.After, add(r.givers[test][0]))
			} else if r.marked[test] {
				open = true
			}
		}
		if open {
			job.After, actions = append(job.After, len(actions)), append(actions, -1)
			problem.Jobs = append(problem.Jobs, scheduling.Job{Duration: ends[a] - job.Duration, Group: scheduling.NoGroup, Passive: true})
		}
		jobs[a], problem.Jobs, actions = len(actions), append(problem.Jobs, job), append(actions, a)
		return jobs[a]
	}
	for _, test := range r.landmarks {
		if sole(test) {
			add(r.givers[test][0])
		}
	}
	return problem, actions
}
