package goap_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

func timedAction(name string, cost float64, minutes int, gives string, needs ...string) goap.ActionSpec {
	a := goap.ActionSpec{Name: name, Cost: cost, Duration: time.Duration(minutes) * time.Minute, Preconditions: goap.Conditions{}, Effects: goap.Effects{gives: true}}
	for _, key := range needs {
		a.Preconditions[key] = true
	}
	return a
}

func (task timedTask) plan(ctx context.Context) (*goap.Plan, error) {
	planner, err := goap.NewPlanner(task.actions)
	if err != nil {
		return nil, err
	}
	return planner.Plan(ctx, task.state, task.goal, task.opts)
}

func (task timedTask) mustPlan(tb testing.TB) *goap.Plan {
	tb.Helper()
	plan, err := task.plan(tb.Context())
	require.NoError(tb, err)
	return plan
}

// jobShopTask has each job visit every machine. The second seed only chooses the names.
func jobShopTask(jobs, machines int, naming uint64) timedTask {
	r, names := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(naming, 2)).Perm(jobs*machines)
	task := timedTask{goal: goap.Conditions{}, opts: goap.PlanOptions{Minimize: []string{"time"}, Parallel: jobs, Concurrency: map[string]int{}}}
	for range jobs {
		var needs []string
		for _, machine := range r.Perm(machines) {
			name := fmt.Sprint("op", names[len(task.actions)])
			a := timedAction(name, 0, 1+r.IntN(99), name, needs...)
			a.Group = fmt.Sprint("machine", machine)
			task.actions, task.opts.Concurrency[a.Group], needs = append(task.actions, a), 1, []string{name}
		}
		task.goal[needs[0]] = true
	}
	return task
}

// rollingTask takes six minutes for each host, of which so many may be down.
func rollingTask(hosts int, down float64) timedTask {
	each := []goap.Variable{{Name: "host", List: "hosts"}}
	ids := make([]string, hosts)
	for i := range ids {
		ids[i] = fmt.Sprint("web", i)
	}
	drained := goap.Conditions{"host.drained": true}
	return timedTask{
		state: goap.State{"hosts": ids}, goal: goap.Conditions{"hosts.*.done": true, "hosts.*.drained": false},
		opts: goap.PlanOptions{Minimize: []string{"time"}, Parallel: hosts, Capacity: goap.Resources{"down": down}},
		actions: []goap.ActionSpec{
			{Name: "drain", ForEach: each, Duration: time.Minute, Effects: goap.Effects{"host.drained": true, "down": goap.Add(1)}},
			{Name: "upgrade", ForEach: each, Duration: 4 * time.Minute, Preconditions: drained, Effects: goap.Effects{"host.done": true}},
			{Name: "restore", ForEach: each, Duration: time.Minute, Preconditions: drained, Effects: goap.Effects{"host.drained": false, "down": goap.Add(-1)}},
		},
	}
}

func TestASmallJobShopIsProvenUnderAnyNames(t *testing.T) {
	first := jobShopTask(6, 6, 0).mustPlan(t)
	for naming := range uint64(3) {
		plan := jobShopTask(6, 6, naming+1).mustPlan(t)
		assert.True(t, plan.Optimal)
		assert.Equal(t, first.Makespan, plan.Makespan)
	}

	var end time.Duration
	for _, step := range first.CriticalPath() {
		assert.Equal(t, end, first.Schedule[step].Start, "the critical path has no gap")
		end = first.Schedule[step].End
	}
	assert.Equal(t, first.Makespan, end)

	task := jobShopTask(6, 6, 0)
	task.opts.Minimize, task.opts.MaxMakespan = nil, first.Makespan
	assert.Equal(t, first.Makespan, task.mustPlan(t).Makespan, "a deadline alone asks for that schedule")
	task.opts.MaxMakespan--
	_, err := task.plan(t.Context())
	assert.ErrorContains(t, err, "no plan: the fastest plan takes")
}

func TestRollingWorkIsProvenByItsCapacity(t *testing.T) {
	task := rollingTask(25, 4)
	plan := task.mustPlan(t)
	assert.Equal(t, 7*6*time.Minute, plan.Makespan)
	assert.True(t, plan.Optimal)

	// Where the work itself gives the capacity back, nothing comes after it.
	slow := task.actions[2]
	slow.Name, slow.Duration, slow.Effects["host.done"] = "slow", 7*time.Minute, true
	fast := slow
	fast.Name, fast.Duration, fast.Cost = "fast", 4*time.Minute, 1
	task.actions = []goap.ActionSpec{task.actions[0], slow, fast}
	plan = task.mustPlan(t)
	assert.Equal(t, 7*5*time.Minute, plan.Makespan)
	assert.True(t, plan.Optimal)
}

func TestOnlyAsManyStepsAreDearAsTheDeadlineAsksFor(t *testing.T) {
	task := timedTask{goal: goap.Conditions{}, opts: goap.PlanOptions{MaxMakespan: 150 * time.Minute}}
	for i := range 20 {
		key := fmt.Sprint("part", i)
		task.actions, task.goal[key] = append(task.actions, timedAction("slow_"+key, 1, 10, key), timedAction("fast_"+key, 2, 5, key)), true
	}
	plan := task.mustPlan(t)
	assert.InDelta(t, 30, plan.Cost, 0)
	assert.True(t, plan.Optimal)
}

func TestADeadlineThatNothingMeetsSaysWhy(t *testing.T) {
	task := timedTask{
		actions: []goap.ActionSpec{timedAction("east", 1, 40, "east"), timedAction("west", 1, 30, "west")},
		goal:    goap.Conditions{"east": true, "west": true}, opts: goap.PlanOptions{MaxMakespan: time.Hour},
	}
	_, err := task.plan(t.Context())
	var none *goap.NoPlanError
	require.ErrorAs(t, err, &none)
	assert.Equal(t, goap.CauseDeadline, none.Cause)
	assert.EqualError(t, err, "no plan: the fastest plan takes 1h10m, but the time limit is 1h; "+
		"its critical path is east (40m) → west (30m) (steps run one at a time, unless parallel is raised)")
}

func TestASleepTakesItsTimeButNoPlace(t *testing.T) {
	task := timedTask{
		actions: []goap.ActionSpec{{Name: "dry", Sleep: time.Hour, Effects: goap.Effects{"dry": true}}, timedAction("sweep", 0, 30, "swept")},
		goal:    goap.Conditions{"dry": true, "swept": true},
	}
	assert.Equal(t, time.Hour, task.mustPlan(t).Makespan)
}

func TestAnUnsafeStepIsScheduledAfterTheOutcomeThatItRestsOn(t *testing.T) {
	book := timedAction("book", 1, 5, "booked")
	book.Qos = qos.FireOnce
	task := timedTask{
		actions: []goap.ActionSpec{book, {Name: "vet", Duration: time.Hour, Effects: goap.Effects{"fit": goap.Outcomes(true, false)}}},
		goal:    goap.Conditions{"booked": true, "fit": true}, opts: goap.PlanOptions{Parallel: 2, Minimize: []string{"time"}},
	}
	plan := task.mustPlan(t)
	assert.Equal(t, []goap.Slot{{Action: "vet", End: time.Hour}, {Action: "book", Start: time.Hour, End: 65 * time.Minute}}, plan.Schedule)
	assert.Equal(t, 0, plan.Branches[0].Step)
}

func TestAScheduleEndsWithTheStepThatGivesAList(t *testing.T) {
	task := rollingTask(2, 1)
	task.state, task.opts.MaxMakespan = nil, 2*time.Minute
	task.actions = append(task.actions, goap.ActionSpec{Name: "list", Duration: time.Minute, Effects: goap.Effects{"hosts": goap.Produced()}})
	plan := task.mustPlan(t)
	assert.Equal(t, []goap.Slot{{Action: "list", End: time.Minute}}, plan.Schedule)
	assert.Equal(t, time.Minute, plan.Makespan)
}

func TestLittleEffortStillGivesAScheduleAndABound(t *testing.T) {
	task := jobShopTask(8, 8, 0)
	task.opts.Effort = 1_000_000
	plan := task.mustPlan(t)
	assert.False(t, plan.Optimal)
	assert.Len(t, plan.Schedule, 64)
	assert.Positive(t, plan.LowerBound)
	assert.Less(t, plan.LowerBound, plan.Objective)
}

func TestTheContextEndsTheSearchForASchedule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		task := jobShopTask(2, 2, 0)
		task.actions = append(task.actions, goap.ActionSpec{Name: "idle", Effects: goap.Effects{"idle": true}, CostFunc: func(goap.State) float64 {
			<-time.After(time.Minute) // the deadline passes once planning has begun
			return 0
		}})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		plan, err := task.plan(ctx)
		require.NoError(t, err)
		assert.Len(t, plan.Schedule, 4)
	})
}

func TestBadTimesAndObjectivesAreRefused(t *testing.T) {
	for want, change := range map[string]func(*timedTask){
		`action "work": Duration: must be from 0 to ten years, not -1s`: func(task *timedTask) { task.actions[0].Duration = -time.Second },
		`there is no objective "tme" (did you mean "time"?)`:            func(task *timedTask) { task.opts.Minimize = []string{"tme"} },
		`the objective "time" is listed twice`:                          func(task *timedTask) { task.opts.Minimize = []string{"time", "time"} },
		`MaxMakespan and Parallel must not be negative`:                 func(task *timedTask) { task.opts.MaxMakespan = -1 },
		`the concurrency of "g" must not be negative`:                   func(task *timedTask) { task.opts.Concurrency = map[string]int{"g": -1} },
		`the soft budget for "usd": its weight must be`: func(task *timedTask) {
			task.opts.SoftBudget = map[string]goap.SoftLimit{"usd": {Weight: -1}}
		},
		"add up to more than 70 years": func(task *timedTask) {
			task.actions[0].Duration, task.actions[0].Effects, task.goal = 9*365*24*time.Hour, goap.Effects{"n": goap.Add(1)}, goap.Conditions{"n": 40}
		},
	} {
		task := timedTask{actions: []goap.ActionSpec{timedAction("work", 1, 1, "done")}, goal: goap.Conditions{"done": true}}
		change(&task)
		_, err := task.plan(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkSchedule(b *testing.B) {
	for name, task := range map[string]timedTask{
		"shop-6x6": jobShopTask(6, 6, 0), "shop-10x5": jobShopTask(10, 5, 0), "shop-10x10": jobShopTask(10, 10, 0), "hosts-1000": rollingTask(1000, 20),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				plan := task.mustPlan(b)
				b.ReportMetric(plan.Objective/plan.LowerBound, "makespan/bound")
			}
		})
	}
}
