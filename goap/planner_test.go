package goap_test

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

func TestCostsBelowOneAndSharedEffectsDoNotMisleadThePlanner(t *testing.T) {
	job := task{goal: needs{"a": true, "b": true, "c": true}}
	job.add("all_at_once", 0.9, nil, gives{"a": true, "b": true, "c": true})
	job.add("prepare", 0.1, nil, gives{"ready": true})
	job.add("a_and_b", 0.2, needs{"ready": true}, gives{"a": true, "b": true})
	job.add("c", 0.3, needs{"a": true}, gives{"c": true})
	plan := job.plan(t)
	assert.Equal(t, "prepare → a_and_b → c (cost 0.6)", plan.String())
	assert.True(t, plan.Optimal)
	assert.Equal(t, 0.6, plan.LowerBound)
}

func TestAGoalThatHoldsNeedsNoSteps(t *testing.T) {
	for _, job := range []task{{}, {goal: needs{"x": false}}, {actions: catalogue(100).actions, goal: needs{"x": 0}}} {
		assert.Equal(t, "nothing to do (cost 0)", job.plan(t).String())
	}
}

func TestCostsThatAreFarApartAreStillToldApart(t *testing.T) {
	job := task{goal: needs{"done": true}}
	job.add("a_dear", 2e-9, nil, gives{"done": true})
	job.add("b_cheap", 1e-9, nil, gives{"done": true})
	job.add("last_resort", math.MaxFloat64, nil, gives{"done": true})
	assert.Equal(t, []string{"b_cheap"}, job.plan(t).Names())
}

func TestCostFuncSeesTheStateInWhichPlanningStarts(t *testing.T) {
	job := task{goal: needs{"there": true}}
	job.add("train", 5, nil, gives{"there": true})
	job.add("walk", 0, nil, gives{"there": true})
	job.actions[1].CostFunc = goap.Key[float64]("km").Get
	for km, want := range map[float64]string{2: "walk (cost 2)", 9: "train (cost 5)"} {
		job.state = goap.State{"km": km}
		assert.Equal(t, want, job.plan(t).String())
	}

	job.state = goap.State{"km": -1}
	_, err := job.planOn(job.planner(t))
	assert.ErrorContains(t, err, `action "walk": the result of CostFunc must be a finite number of at least 0, not -1`)
	job.actions[1].CostFunc = func(goap.State) float64 { panic("no map") }
	_, err = job.planOn(job.planner(t))
	assert.EqualError(t, err, `action "walk": CostFunc panicked: no map`)
}

func TestProducedValuesMeetOnlyPresent(t *testing.T) {
	job := task{goal: needs{"summary": goap.Present()}, state: goap.State{"payload": make(chan int)}}
	job.add("fetch", 1, nil, gives{"page": goap.Produced(), "headers": []string{"payload"}})
	job.add("summarise", 1, needs{"page": goap.Present()}, gives{"summary": goap.Produced()})
	assert.Equal(t, []string{"fetch", "summarise"}, job.plan(t).Names())
	job.goal = needs{"summary": "short"}
	assert.Equal(t, []string{"summary is produced, so only {present: true} is known to hold for it"}, job.noPlan(t).Hints)
}

func TestAnUnsafeActionIsPlannedOnceUnlessRepeatable(t *testing.T) {
	job := task{goal: needs{"paid": goap.Gte(2)}}
	job.add("charge", 1, nil, gives{"paid": goap.Add(1)})
	job.add("invoice", 5, nil, gives{"paid": goap.Add(1)})
	job.actions[0].Qos = qos.ActionQos{MaxAttempts: 1}
	assert.ElementsMatch(t, []string{"charge", "invoice"}, job.plan(t).Names())
	job.actions[0].Repeatable = true
	assert.Equal(t, []string{"charge", "charge"}, job.plan(t).Names())
}

func TestCountersWithoutLimitsReachFarGoals(t *testing.T) {
	job := task{goal: needs{"house": true}}
	job.add("work", 1, nil, gives{"gold": goap.Add(3)})
	job.add("dig", 1, nil, gives{"stone": goap.Add(2)})
	job.add("build", 1, needs{"gold": goap.Gte(3000), "stone": goap.Gte(1000)},
		gives{"gold": goap.Add(-3000), "stone": goap.Add(-1000), "house": true})
	plan := job.plan(t)
	assert.True(t, plan.Optimal)
	assert.Equal(t, 1000+500+1.0, plan.Cost)
}

func TestLargeTasksOfAgentsAreProvenWithLittleWork(t *testing.T) {
	hosts, least := upgrade(60)
	for name, job := range map[string]task{
		"upgrade": hosts, "pipeline": pipeline(200, 4), "catalogue": catalogue(3000), "checklist": checklist(200), "bakery": bakery(40),
	} {
		job.opts.Effort = goap.DefaultEffort / 20
		plan := job.plan(t)
		assert.True(t, plan.Optimal, name)
		if name == "upgrade" {
			assert.Equal(t, least, plan.Cost)
		}
	}
}

func TestASmallPlanTakesFewAllocations(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, a sync.Pool drops what it is given")
	}
	for _, job := range characters() {
		p := job.planner(t)
		assert.LessOrEqual(t, testing.AllocsPerRun(200, func() { _, _ = job.planOn(p) }), 30.0, job.name)
	}
}

func TestATaskTooHardToProveStillGetsAPlanAndABound(t *testing.T) {
	t.Parallel()
	job := puzzle(4)
	job.opts.Effort = goap.DefaultEffort / 25
	plan := job.plan(t)
	assert.False(t, plan.Optimal)
	assert.Greater(t, plan.LowerBound, 15.0)
	assert.Less(t, plan.LowerBound, plan.Cost)
	assert.Equal(t, plan.Steps, job.plan(t).Steps, "effort is work, not time")
}

func TestALongPlanAmongManyActionsIsFoundWithLittleEffort(t *testing.T) {
	t.Parallel()
	job := lift(30)
	job.opts.Effort = goap.DefaultEffort / 10
	assert.GreaterOrEqual(t, len(job.plan(t).Steps), 60)
}

func TestALimitIsNeverTakenForNoPlan(t *testing.T) {
	job := puzzle(4)
	p := job.planner(t)
	for want, opts := range map[string]goap.PlanOptions{
		"within the effort": {Effort: 1000},
		"out of memory":     {Optimal: true, MaxMemory: 1 << 18},
	} {
		job.opts = opts
		plan, err := job.planOn(p)
		assert.Nil(t, plan)
		assert.ErrorIs(t, err, goap.ErrSearchLimit)
		assert.ErrorContains(t, err, want)
	}
}

// fuse is a context that ends after it has been asked a number of times.
type fuse struct {
	context.Context
	left int
	err  error
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return f.err
	}
	return nil
}

func TestEndlessCountersCountAgainstTheMemoryLimit(t *testing.T) {
	job := task{goal: needs{"n": 1}, opts: goap.PlanOptions{Optimal: true, MaxMemory: 1 << 20}}
	job.add("up", 1, nil, gives{"n": goap.Add(2)})
	job.add("down", 1, nil, gives{"n": goap.Add(-2)})
	_, err := job.planOn(job.planner(t))
	assert.ErrorIs(t, err, goap.ErrSearchLimit)
}

func TestPlanningStopsWhenItsContextEnds(t *testing.T) {
	t.Parallel()
	job := puzzle(4)
	p := job.planner(t)
	for _, checks := range []int{0, 1, 30, 1000} {
		ctx := &fuse{t.Context(), checks, context.Canceled}
		plan, err := p.Plan(ctx, job.state, job.goal, goap.PlanOptions{Optimal: true})
		assert.Nil(t, plan)
		assert.ErrorIs(t, err, context.Canceled)
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		<-ctx.Done()
		_, err := p.Plan(ctx, job.state, job.goal, goap.PlanOptions{})
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestADeadlineYieldsTheBestPlanSoFar(t *testing.T) {
	job := checklist(1500)
	plan, err := job.planner(t).Plan(&fuse{t.Context(), 1, context.DeadlineExceeded}, job.state, job.goal, goap.PlanOptions{})
	require.NoError(t, err)
	assert.False(t, plan.Optimal)
	assert.NotEmpty(t, plan.Steps)
}

func TestOnePlannerServesManyGoroutines(t *testing.T) {
	hosts, _ := upgrade(8)
	for _, job := range []task{hunter(), bakery(1), hosts} {
		p, want := job.planner(t), job.plan(t)
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				if plan, err := job.planOn(p); assert.NoError(t, err) {
					assert.Equal(t, want.Steps, plan.Steps)
				}
			})
		}
		wg.Wait()
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	p := hunter().planner(t)
	for want, job := range map[string]task{
		`goal: condition "x": a []int cannot be compared`: {goal: needs{"x": []int{1}}},
		`soft goal "s": the weight must be a finite`:      {opts: goap.PlanOptions{Soft: []goap.SoftGoal{{Name: "s", Weight: -1}}}},
		`soft goal "s": condition "x": NaN`:               {opts: goap.PlanOptions{Soft: []goap.SoftGoal{{Name: "s", Conditions: needs{"x": math.NaN()}}}}},
		`the budget for "usd" is NaN`:                     {opts: goap.PlanOptions{Budget: goap.Resources{"usd": math.NaN()}}},
		`success rate of "cook" must be between 0 and 1`:  {opts: goap.PlanOptions{SuccessRates: map[string]float64{"cook": 2}}},
		"must not be negative":                            {opts: goap.PlanOptions{Effort: -1}},
	} {
		_, err := job.planOn(p)
		assert.ErrorContains(t, err, want)
	}
}

func TestNewPlannerReportsEveryMistakeAtOnce(t *testing.T) {
	_, err := goap.NewPlanner([]goap.ActionSpec{
		{Name: " "},
		{Name: "a", Cost: -1, Uses: goap.Resources{"usd": math.NaN()}},
		{Name: "a", Preconditions: needs{"list": []int{1}, "n": goap.Add(1), "none": goap.OneOf()}},
		{Name: "b", Effects: gives{"m": goap.Add(1).Min(2).Max(1), "n": goap.Gt(1), "doc": struct{}{}}},
		{Name: "c", Preconditions: needs{"doc": "x"}, Qos: qos.ActionQos{MaxAttempts: -1}},
	})
	var places []string
	for _, mistake := range err.(interface{ Unwrap() []error }).Unwrap() {
		e, ok := errors.AsType[*goap.DefinitionError](mistake)
		require.True(t, ok)
		places = append(places, id(e.Field, e.Index)+" "+e.Key)
	}
	assert.Equal(t, []string{
		"Name_0 ", "Cost_1 ", "Uses_1 usd", "Name_2 ", "Preconditions_2 list", "Preconditions_2 n", "Preconditions_2 none",
		"Effects_3 doc", "Effects_3 m", "Effects_3 n", "Qos_4 ",
	}, places)
	assert.ErrorContains(t, err, "action at index 0: Name: every action needs a name")
	assert.ErrorContains(t, err, `action "b": Effects["m"]: min 2 is above max 1`)
}

func TestThePlannerKeepsNoReferenceToItsActions(t *testing.T) {
	job := hunter()
	p, want := job.planner(t), job.plan(t)
	for _, a := range job.actions {
		clear(a.Effects)
		clear(a.Preconditions)
	}
	clear(job.actions)
	plan, err := job.planOn(p)
	require.NoError(t, err)
	assert.Equal(t, want.Steps, plan.Steps)
}
