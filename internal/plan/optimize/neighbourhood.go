package optimize

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// searchNeighbourhoods is a large neighbourhood search on the choice of actions. It plans again with some of the present
// steps made dear and the others cheap, schedules the result like the present plan, and moves there if that is no worse.
func (o *optimizer) searchNeighbourhoods() {
	open := o.replaceable()
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // The same problem must get the same plan.
	present, first := o.best, o.best
	end := o.limit - (o.limit-o.Meter.Spent)/4
	for idle := 0; !o.settled(len(o.Objectives)) && o.Meter.Before(end); idle++ {
		_, closing, _ := o.play(present.Steps)
		steps := slices.Concat(present.Steps, closing)
		choices := slices.DeleteFunc(slices.Clone(steps), func(a int32) bool { return !open[a] })
		if idle >= min(30*len(choices), 1000) {
			break
		}
		r := o.solve(o.perturb(steps, choices, random), nil, o.Deadline, o.part(16))
		if !r.Found() {
			idle += 10
			continue
		}
		if next, ok := o.like(present, r.Plan); ok && o.compare(next, present) <= 0 {
			if present = next; o.keep(next) {
				idle = 0
			}
		}
	}
	if o.compare(o.best, first) < 0 {
		o.offer(o.best.Steps, true, o.limit)
	}
}

// replaceable marks the actions that give a test which another gives too.
func (o *optimizer) replaceable() []bool {
	open := make([]bool, len(o.Task.Actions))
	for _, givers := range o.relaxation.givers {
		for _, a := range givers {
			open[a] = open[a] || len(givers) > 1
		}
	}
	return open
}

// perturb returns weights under which a plan keeps its steps, but for some of the choices. Few are likelier than many.
func (o *optimizer) perturb(steps, choices []int32, random *rand.Rand) []int64 {
	const kept, other, dropped = 1, 16, 1 << 12
	weights := make([]int64, len(o.Task.Actions))
	for a := range weights {
		weights[a] = other + random.Int64N(other)
	}
	for _, a := range steps {
		weights[a] = kept
	}
	for range 1 + random.IntN(1<<random.IntN(bits.Len(uint(len(choices))))) {
		weights[choices[random.IntN(len(choices))]] = dropped
	}
	return weights
}

// like rates a plan of the task, with a schedule close to that of another.
func (o *optimizer) like(other Plan, steps []int32) (plan Plan, ok bool) {
	steps, closing, _ := o.play(steps)
	plan.Steps = steps
	if o.Timing != nil {
		project := o.newProject(steps, false, o.Meter)
		if project == nil {
			return Plan{}, false
		}
		starts := make(map[int32]int64, len(other.Steps))
		for i, a := range slices.Backward(other.Steps) {
			starts[a] = other.Starts[i]
		}
		s := project.First(o.Meter)
		if near, ok := project.following(starts, o.Meter); ok {
			s = shorter(near, s)
		}
		plan = project.plan(s)
	}
	plan.Values = o.values(slices.Concat(steps, closing), plan.Makespan)
	return plan, true
}
