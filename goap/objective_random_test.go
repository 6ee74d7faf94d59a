package goap_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/qos"
)

// timedTask is small enough to try every order of its actions, each of which may run once unless it repeats. Its amounts are whole numbers.
type timedTask struct {
	actions []goap.ActionSpec
	state   goap.State
	goal    goap.Conditions
	opts    goap.PlanOptions
	repeats bool
}

// mostRepeating is the length of the longest plans that are tried where actions repeat.
const mostRepeating = 5

func newTimedTask(seed uint64) timedTask {
	r := rand.New(rand.NewPCG(seed, 19))
	key := func() string { return string(rune('a' + r.IntN(5))) }
	task := timedTask{state: goap.State{"down": r.IntN(2)}, goal: goap.Conditions{key(): true, key(): true, key(): true}}
	task.opts = goap.PlanOptions{Parallel: r.IntN(4), Concurrency: map[string]int{"g": 1, "h": 1 + r.IntN(2)}, Capacity: goap.Resources{"down": float64(1 + r.IntN(2))}}
	timed := r.IntN(6) > 0
	for i := range 5 + r.IntN(3) {
		a := goap.ActionSpec{
			Name: fmt.Sprint("act", i), Preconditions: goap.Conditions{}, Effects: goap.Effects{key(): true}, Cost: float64(r.IntN(4)),
			Uses: goap.Resources{"usd": float64(r.IntN(4)), "kg": float64(r.IntN(3))}, Group: []string{"", "g", "h"}[r.IntN(3)], Qos: qos.ActionQos{MaxAttempts: 1},
		}
		if timed {
			a.Duration = time.Duration(r.IntN(5)+max(1-i, 0)) * time.Second
		}
		if r.IntN(2) == 0 {
			a.Preconditions[key()] = r.IntN(5) > 0
		}
		if r.IntN(2) == 0 {
			a.Effects[key()] = r.IntN(4) > 0
		}
		if r.IntN(3) == 0 {
			a.Effects["down"] = []any{goap.Add(1), goap.Add(1), goap.Add(-1), goap.Add(-1), 0}[r.IntN(5)]
		}
		task.actions = append(task.actions, a)
	}
	if r.IntN(4) == 0 {
		task.makeRolling(r)
	}
	if r.IntN(4) == 0 {
		task.makeRepeating(r)
	}
	task.actions[0].Cost++
	names := []string{"time", "cost", "usd", "kg"}
	for _, i := range r.Perm(4)[:r.IntN(4)] {
		task.opts.Minimize = append(task.opts.Minimize, names[i])
	}
	if r.IntN(2) == 0 {
		task.opts.MaxMakespan = time.Duration(4+r.IntN(12)) * time.Second / 2
	}
	if r.IntN(4) == 0 {
		task.opts.Budget = goap.Resources{"usd": float64(2 + r.IntN(5))}
	}
	if r.IntN(4) == 0 {
		task.opts.Soft = []goap.SoftGoal{{Name: "wish", Conditions: goap.Conditions{key(): r.IntN(3) > 0}, Weight: float64(r.IntN(5))}}
	}
	task.opts.SoftBudget = map[string]goap.SoftLimit{}
	for _, resource := range []string{"usd", "kg"} {
		if r.IntN(4) == 0 {
			task.opts.SoftBudget[resource] = goap.SoftLimit{Max: float64(r.IntN(4)), Weight: float64(r.IntN(4)) / 2}
		}
	}
	return task
}

// makeRolling has pairs of actions take some of the capacity and give it back. The others work in between.
func (task *timedTask) makeRolling(r *rand.Rand) {
	task.goal = goap.Conditions{}
	for i := range task.actions {
		a, item := &task.actions[i], fmt.Sprint("out", i%2)
		a.Preconditions = goap.Conditions{item: true}
		switch {
		case i < 2:
			a.Preconditions, a.Effects = nil, goap.Effects{item: true, "down": goap.Add(1)}
		case i < 4:
			a.Effects = goap.Effects{item: false, "down": goap.Add(-1)}
		default:
			a.Effects, task.goal["done"+item] = goap.Effects{"done" + item: true}, true
		}
		if i >= 2 && r.IntN(5) == 0 {
			a.Effects["done"+item], a.Effects[item] = true, r.IntN(2) == 0
		}
		if r.IntN(4) == 0 {
			task.goal[item] = false
		}
	}
}

// makeRepeating keeps four actions, and has them count towards the goal.
func (task *timedTask) makeRepeating(r *rand.Rand) {
	task.repeats, task.actions, task.goal = true, task.actions[:4], goap.Conditions{[]string{"made", "down"}[r.IntN(2)]: goap.Gte(2), "a": r.IntN(2) == 0}
	for i := range task.actions {
		a := &task.actions[i]
		a.Repeatable = r.IntN(4) > 0
		if r.IntN(2) == 0 {
			a.Effects["made"] = goap.Add(1)
		}
	}
}

// clash is the manual's rule for when one step follows another.
func clash(a, b *goap.ActionSpec) bool {
	writesInto := func(a, b *goap.ActionSpec) bool {
		for key, effect := range a.Effects {
			_, read := b.Preconditions[key]
			other, written := b.Effects[key]
			_, adds := effect.(goap.Increment)
			_, alsoAdds := other.(goap.Increment)
			if read || written && (adds != alsoAdds || key == "made" || !adds && effect != other) {
				return true
			}
		}
		return false
	}
	return a == b || writesInto(a, b) || writesInto(b, a)
}

func addedDown(a *goap.ActionSpec) float64 {
	if increment, ok := a.Effects["down"].(goap.Increment); ok {
		return increment.Amount(nil)
	}
	return 0
}

type timedStep struct {
	*goap.ActionSpec
	end time.Duration
}

// mayStart reports whether an action may start after the steps, which leave the counter at down when they have ended.
func (task timedTask) mayStart(a *goap.ActionSpec, steps []timedStep, down float64, now time.Duration) bool {
	places, inGroup, low, high := 0, 0, down, down
	for _, s := range steps {
		if s.end <= now {
			continue
		}
		if clash(a, s.ActionSpec) {
			return false
		}
		if s.Group == a.Group {
			inGroup++
		}
		places, low, high = places+1, low-max(addedDown(s.ActionSpec), 0), high-min(addedDown(s.ActionSpec), 0)
	}
	return places < max(task.opts.Parallel, 1) && (a.Group == "" || inGroup < task.opts.Concurrency[a.Group]) &&
		(addedDown(a) <= 0 || high+1 <= task.opts.Capacity["down"]) && (addedDown(a) >= 0 || low >= 1)
}

// rate returns the objectives of the steps, or nil unless they are a plan within the limits.
func (task timedTask) rate(steps []timedStep, state goap.State) []float64 {
	sums := map[string]float64{}
	for _, s := range steps {
		sums["time"] = max(sums["time"], s.end.Seconds())
		sums["cost"], sums["usd"], sums["kg"] = sums["cost"]+s.Cost, sums["usd"]+s.Uses["usd"], sums["kg"]+s.Uses["kg"]
	}
	limit, limited := task.opts.Budget["usd"]
	if !task.goal.Holds(state) || limited && sums["usd"] > limit || task.opts.MaxMakespan > 0 && sums["time"] > task.opts.MaxMakespan.Seconds() {
		return nil
	}
	for _, soft := range task.opts.Soft {
		if !soft.Conditions.Holds(state) {
			sums["cost"] += soft.Weight
		}
	}
	for resource, soft := range task.opts.SoftBudget {
		sums["cost"] += soft.Weight * max(sums[resource]-soft.Max, 0)
	}
	if len(task.opts.Minimize) == 0 {
		return []float64{sums["cost"]}
	}
	var values []float64
	for _, name := range task.opts.Minimize {
		values = append(values, sums[name])
	}
	return values
}

func levelOfDown(state goap.State) float64 { return goap.Key[float64]("down").Get(state) }

// after returns nil if the action cannot run.
func (task timedTask) after(a *goap.ActionSpec, state goap.State) goap.State {
	next := state.Clone()
	a.Effects.Predict(next)
	if level := levelOfDown(next); !a.Preconditions.Holds(state) || level < 0 || level > task.opts.Capacity["down"] {
		return nil
	}
	return next
}

// bruteForce tries every order of the actions, and starts each at the first second at which it may.
func (task timedTask) bruteForce(steps []timedStep, state goap.State, now time.Duration) []float64 {
	best := task.rate(steps, state)
	for i := range task.actions {
		a := &task.actions[i]
		used := slices.ContainsFunc(steps, func(s timedStep) bool { return s.ActionSpec == a })
		if used && !a.Repeatable || task.repeats && len(steps) == mostRepeating {
			continue
		}
		next, start := task.after(a, state), now
		if next == nil {
			continue
		}
		for !task.mayStart(a, steps, levelOfDown(state), start) {
			start += time.Second
		}
		values := task.bruteForce(append(steps, timedStep{a, start + a.Duration}), next, start)
		if best == nil || values != nil && slices.Compare(values, best) < 0 {
			best = values
		}
	}
	return best
}

// replay checks a plan and its schedule, and returns its objectives.
func (task timedTask) replay(t *testing.T, plan *goap.Plan) []float64 {
	t.Helper()
	var steps []timedStep
	var now time.Duration
	state := maps.Clone(task.state)
	for i, name := range plan.Names() {
		a := &task.actions[slices.IndexFunc(task.actions, func(a goap.ActionSpec) bool { return a.Name == name })]
		if plan.Schedule != nil {
			require.GreaterOrEqual(t, plan.Schedule[i].Start, now)
			now = plan.Schedule[i].Start
			require.Equal(t, goap.Slot{Action: name, Start: now, End: now + a.Duration, Group: a.Group}, plan.Schedule[i])
		}
		require.True(t, task.mayStart(a, steps, levelOfDown(state), now), "%s starts too early", name)
		steps, state = append(steps, timedStep{a, now + a.Duration}), task.after(a, state)
		require.NotNil(t, state, "%s cannot run", name)
	}
	values := task.rate(steps, state)
	require.NotNil(t, values, "it is no plan")
	return values
}

func checkTimedTask(t *testing.T, seed uint64) (proofs map[optimize.Method]bool) {
	t.Helper()
	task := newTimedTask(seed)
	want := task.bruteForce(nil, task.state, 0)
	planner, err := goap.NewPlanner(task.actions)
	require.NoError(t, err)
	if seed%4 == 0 {
		planner.Tune(search.Tuning{MaxPairs: -1}) // every key is wide
	}
	proofs = map[optimize.Method]bool{}
	const hurried = optimize.Neighbourhoods // the search without these also gets too little effort
	for _, without := range []optimize.Method{0, optimize.Stages, optimize.Exact, optimize.Stages | optimize.Exact, hurried} {
		planner.Forgo(without)
		if without == hurried {
			task.opts.Effort = 1000 << (seed % 7)
		}
		task.opts.Optimal = without == optimize.Stages
		plan, err := planner.Plan(t.Context(), task.state, task.goal, task.opts)
		about, complete := fmt.Sprintf("seed %d without %d: %v", seed, without, plan), without&(optimize.Exact|hurried) == 0
		if err != nil {
			none := errors.As(err, new(*goap.NoPlanError))
			require.True(t, none && want == nil || !complete && errors.Is(err, goap.ErrSearchLimit), "%s: %v", about, err)
			continue
		}
		got := task.replay(t, plan)
		require.InDelta(t, got[0], plan.Objective, 1e-9, about)
		if task.repeats && len(plan.Steps) > mostRepeating && (want == nil || slices.Compare(got, want) < 0) {
			continue
		}
		require.LessOrEqual(t, plan.LowerBound, want[0], about)
		require.True(t, plan.Optimal || !complete, about)
		if plan.Optimal {
			require.Equal(t, want, got, about)
		}
		proofs[without] = plan.Optimal
	}
	return proofs
}

func TestObjectivesAndDeadlinesAgainstEveryOrder(t *testing.T) {
	var plans, byStages int
	for seed := range uint64(400) {
		proofs := checkTimedTask(t, seed)
		if proofs[0] {
			plans++
		}
		if proofs[optimize.Exact] {
			byStages++
		}
	}
	require.Greater(t, plans, 100)
	require.Greater(t, byStages, plans*3/4, "the stages should prove most plans by themselves")
}

func FuzzObjectives(f *testing.F) {
	f.Fuzz(func(t *testing.T, seed uint64) { checkTimedTask(t, seed) })
}
