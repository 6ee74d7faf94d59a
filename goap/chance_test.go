package goap_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

// A board is a game of chance with rules of its own. Place 0 is the start, and the last is the goal.
type board [][]throw

type throw struct {
	cost    float64
	chances [6]float64 // by place
}

func randomBoard(r *rand.Rand) board {
	b := make(board, 3+r.IntN(4))
	for place := range len(b) - 1 {
		for range r.IntN(3) + 1 - min(place, r.IntN(2)) {
			t := throw{cost: float64(r.IntN(4))}
			for _, chance := range [][]float64{{1}, {0.5, 0.5}, {0.8, 0.2}, {0.7, 0.2, 0.1}}[r.IntN(4)] {
				t.chances[r.IntN(len(b))] += chance
			}
			b[place] = append(b[place], t)
		}
	}
	b[0][0].cost++ // or every step would count as 1
	b[0][0].chances = [6]float64{1: 0.6, 2: 0.4}
	return b
}

func (b board) task() (t task) {
	t.state, t.goal = goap.State{"at": 0}, needs{"at": len(b) - 1}
	for place, throws := range b {
		for i, throw := range throws {
			chances := map[int]float64{}
			for to, chance := range throw.chances[:len(b)] {
				chances[to] = min(chance, 1)
			}
			maps.DeleteFunc(chances, func(_ int, chance float64) bool { return chance == 0 })
			t.add(id("throw", place, i), throw.cost, needs{"at": place}, gives{"at": goap.Chances(chances)})
		}
	}
	return t
}

// value is plain iteration on one policy, which has a throw for each place or -1 to stop there.
func (b board) value(policy []int) (success, cost float64) {
	successes, costs := make([]float64, len(b)), make([]float64, len(b))
	successes[len(b)-1] = 1
	for range 6000 {
		for place, i := range policy {
			if i >= 0 {
				success, cost := 0.0, b[place][i].cost
				for to := range b {
					success, cost = success+b[place][i].chances[to]*successes[to], cost+b[place][i].chances[to]*costs[to]
				}
				successes[place], costs[place] = success, cost
			}
		}
	}
	return successes[0], costs[0]
}

// best tries every policy.
func (b board) best() (success, cost float64) {
	var try func(policy []int)
	try = func(policy []int) {
		if len(policy) < len(b)-1 {
			for i := range len(b[len(policy)]) + 1 {
				try(append(policy, i-1))
			}
		} else if s, c := b.value(policy); s > success+1e-7 || s > success-1e-7 && c < cost {
			success, cost = s, c
		}
	}
	try(nil)
	return success, cost
}

func TestChancesAgreeWithTryingEveryPolicy(t *testing.T) {
	t.Parallel()
	risky := 0
	for seed := range uint64(150) {
		b := randomBoard(rand.New(rand.NewPCG(seed, 5)))
		job := b.task()
		success, cost := b.best()
		plan, err := job.planOn(job.planner(t))
		if success == 0 {
			require.ErrorAs(t, err, new(*goap.NoPlanError), "seed %d", seed)
			continue
		}
		require.NoError(t, err, "seed %d", seed)
		assert.InDelta(t, success, plan.SuccessChance, 1e-6, "seed %d", seed)
		assert.InDelta(t, cost, plan.ExpectedCost, 1e-4, "seed %d", seed)
		assert.True(t, plan.Optimal && !plan.Sampled, "seed %d", seed)
		assert.Equal(t, plan.Objective, plan.LowerBound, "seed %d", seed)
		if success < 0.999 {
			risky++
		}
	}
	assert.Greater(t, risky, 15)
}

func TestAPrecautionComesFirstThoughThePlanAssumesThatItIsNotNeeded(t *testing.T) {
	plan := planOf(t, actions{
		act("migrate", 1, nil, gives{"data": goap.Chances(map[string]float64{"new": 0.9, "lost": 0.1})}),
		act("back_up", 3, needs{"data": nil}, gives{"copy": true}),
		act("restore", 2, needs{"data": "lost", "copy": true}, gives{"data": nil}),
	}, nil, needs{"data": "new"})
	assert.Equal(t, []string{"back_up", "migrate"}, plan.Names())
	assert.Equal(t, 1.0, plan.SuccessChance)
	assert.InDelta(t, 3+(1+0.1*2)/0.9, plan.ExpectedCost, 1e-6)
	assert.Contains(t, plan.Explain()[0], "in case")
}

func TestOnlyAnOrderThatTheChanceDependsOnIsKept(t *testing.T) {
	gamble := func(name string) goap.ActionSpec {
		return act(name, 1, nil, gives{name: goap.Chances(map[bool]float64{true: 0.5, false: 0.5})})
	}
	plan := planOf(t, actions{gamble("a"), gamble("b")}, nil, needs{"a": true, "b": true})
	assert.Equal(t, []any{0.25, 1.5}, []any{plan.SuccessChance, plan.ExpectedCost})
	assert.Equal(t, [][]int{nil, nil}, plan.Dependencies())

	// The money must not go on a before it is known whether b will need it. No key says so.
	a, b := act("a", 1, needs{"cash": true}, gives{"a": true, "cash": false}), gamble("b")
	plan = planOf(t, actions{
		a, b, act("mend_b", 1, needs{"b": false, "cash": true}, gives{"b": true, "cash": false}), act("make_a", 9, nil, gives{"a": true}),
	}, goap.State{"cash": true}, needs{"a": true, "b": true})
	assert.Equal(t, []string{"b", "a"}, plan.Names())
	assert.Equal(t, [][]int{nil, {0}}, plan.Dependencies())
}

func TestChancesHeedWhatLimitsAnotherTry(t *testing.T) {
	roll := act("roll", 1, needs{"six": goap.Not(true)}, gives{"six": goap.Chances(map[bool]float64{true: 0.5, false: 0.5})})
	roll.Uses = goap.Resources{"usd": 1}
	state, goal := goap.State{"six": false}, needs{"six": true}
	odds := func(plan *goap.Plan) []float64 { return []float64{plan.SuccessChance, plan.ExpectedCost} }
	assert.Equal(t, []float64{1, 2}, odds(planOf(t, actions{roll}, state, goal)))
	assert.Equal(t, []float64{0.875, 1.75}, odds(planOf(t, actions{roll}, state, goal, goap.PlanOptions{Budget: goap.Resources{"usd": 3}})))
	assert.Equal(t, []float64{0.5, 1}, odds(planOf(t, actions{unsafely(roll)}, state, goal)))

	for weight, steps := range map[float64]int{1.5: 0, 2.5: 1} {
		plan := planOf(t, actions{roll}, state, nil, goap.PlanOptions{Soft: []goap.SoftGoal{{Name: "six", Conditions: goal, Weight: weight}}})
		assert.Len(t, plan.Steps, steps)
		assert.Equal(t, min(weight, 2), plan.Objective)
	}
}

func toss(heads float64) goap.Outcome {
	return goap.Chances(map[string]float64{"heads": heads, "tails": 1 - heads})
}

func TestGamblesThatAreEachSafeAloneDoNotRunTogether(t *testing.T) {
	plan := planOf(t, actions{
		act("a", 1, nil, gives{"a": toss(0.5)}), act("b", 1, nil, gives{"b": toss(0.5)}),
		act("mend_a", 9, needs{"a": "tails", "b": nil}, gives{"a": "heads", "b": "heads"}),
		act("mend_b", 9, needs{"b": "tails", "a": goap.Not("tails")}, gives{"a": "heads", "b": "heads"}),
	}, nil, needs{"a": "heads", "b": "heads"})
	assert.Equal(t, 1.0, plan.SuccessChance)
	assert.Equal(t, [][]int{nil, {0}}, plan.Dependencies())
}

func TestARunThatWouldBeLateCountsAsFailed(t *testing.T) {
	roll, buy := act("roll", 1, needs{"coin": goap.Not("heads")}, gives{"coin": toss(0.5)}), act("buy", 5, nil, gives{"coin": "heads"})
	roll.Duration, buy.Duration = 10*time.Minute, 20*time.Minute
	within := func(limit time.Duration, parallel int, all ...goap.ActionSpec) []any {
		plan := planOf(t, all, goap.State{"coin": "tails"}, needs{"coin": "heads"}, goap.PlanOptions{MaxMakespan: limit, Parallel: parallel})
		return []any{plan.Steps[0].Action, plan.SuccessChance, plan.ExpectedCost, plan.Optimal, plan.Sampled}
	}
	assert.Equal(t, []any{"roll", 0.75, 1.5, true, false}, within(25*time.Minute, 1, roll))
	assert.Equal(t, []any{"buy", 1.0, 5.0, true, false}, within(25*time.Minute, 1, roll, buy))
	assert.Equal(t, []any{"roll", 1.0, 3.5, true, false}, within(30*time.Minute, 1, roll, buy))
	assert.Equal(t, []any{"roll", 1.0, 2.0, true, false}, within(1000*time.Hour, 2, roll, buy))
	assert.Equal(t, []any{"roll", 0.75, 1.5, false, true}, within(25*time.Minute, 2, roll), "steps that may overlap are only estimated")
}

func TestTheGoalIsMadeLikeliestUnderAnyObjectives(t *testing.T) {
	all := actions{
		act("migrate", 1, nil, gives{"data": toss(0.9)}),
		act("back_up", 3, needs{"data": nil}, gives{"copy": true}),
		act("restore", 2, needs{"data": "tails", "copy": true}, gives{"data": nil}),
	}
	for i := range all {
		all[i].Duration, all[i].Uses = time.Minute, goap.Resources{"usd": 1}
	}
	for _, opts := range []goap.PlanOptions{
		{Minimize: []string{"time"}, Parallel: 2}, {Minimize: []string{"usd", "cost"}}, {SoftBudget: map[string]goap.SoftLimit{"usd": {Weight: 1}}},
	} {
		plan := planOf(t, all, nil, needs{"data": "heads"}, opts)
		assert.Equal(t, []any{[]string{"back_up", "migrate"}, 1.0, false}, []any{plan.Names(), plan.SuccessChance, plan.Optimal})
	}
}

func TestChancesNearZeroAndOne(t *testing.T) {
	goal := needs{"coin": "heads"}
	assert.Less(t, planOf(t, actions{act("toss", 1, nil, gives{"coin": toss(1 - 1e-9)})}, nil, goal).SuccessChance, 1.0)

	soft := goap.PlanOptions{Soft: []goap.SoftGoal{{Name: "rich", Conditions: needs{"rich": true}, Weight: 3}}}
	plan := planOf(t, actions{act("toss", 1, nil, gives{"coin": toss(0.5)}), act("wish", 1e9, nil, gives{"coin": toss(0)})}, nil, goal, soft)
	assert.Equal(t, 1+0.5*3, plan.Objective, "a weight is not rounded by the price of what cannot come")

	job := patching(40, 5, 0)
	job.actions[0].Cost, job.actions[0].Effects["host.state"] = 0, goap.Chances(map[string]float64{"patched": 0, "dead": 1})
	assert.Equal(t, 1.0, planOf(t, job.actions, job.state, job.goal).SuccessChance)
}

func TestLongLoopsAreExact(t *testing.T) {
	walk := task{state: goap.State{"at": 100}, goal: needs{"at": 400}}
	for at := 1; at < 400; at++ {
		walk.add(id("step", at), 1, needs{"at": at}, gives{"at": goap.Chances(map[int]float64{at - 1: 0.5, at + 1: 0.5})})
	}
	plan := planOf(t, walk.actions, walk.state, walk.goal)
	assert.Equal(t, []any{0.25, 100.0 * 300, false}, []any{plan.SuccessChance, plan.ExpectedCost, plan.Sampled}, "the gambler's ruin")

	draw := func(name string, cost, lose float64) goap.ActionSpec {
		return act(name, cost, nil, gives{"lot": goap.Chances(map[string]float64{"won": 1e-9, "lost": lose, "blank": 1 - 1e-9 - lose})})
	}
	plan = planOf(t, actions{draw("cheap", 1, 1e-9), draw("safer", 2, 0.6e-9), act("again", 1, needs{"lot": "blank"}, gives{"lot": nil})}, nil, needs{"lot": "won"})
	assert.Equal(t, []any{[]string{"safer"}, 0.625}, []any{plan.Names(), plan.SuccessChance})
}

func TestThousandsOfOutcomesOnOneKeyShareTheirConditions(t *testing.T) {
	var job task
	for at := range 2000 {
		job.add(id("go", at), 1, needs{"at": goap.Not(at)}, gives{"at": goap.Outcomes(at, -1)})
	}
	allocations := testing.AllocsPerRun(1, func() { planOf(t, job.actions, goap.State{"at": -1}, needs{"at": 7}) })
	assert.Less(t, allocations, 1e6, "each action has gone through all the conditions")
}

// patching has a quick way to patch each host, which may break it, and a sure one. A broken host can be repaired, unless
// fatal is its chance of being dead.
func patching(hosts int, repair, fatal float64) (t task) {
	t.state, t.goal = goap.State{"hosts": []any{}}, needs{"hosts.*.state": "patched"}
	for h := range hosts {
		t.state["hosts"] = append(t.state["hosts"].([]any), fmt.Sprint("h", h))
	}
	t.add("quick", 1, nil, gives{"host.state": goap.Chances(map[string]float64{"patched": 0.8 - fatal, "broken": 0.2, "dead": fatal})})
	t.add("sure", 4, needs{"host.state": nil}, gives{"host.state": "patched"})
	t.add("repair", repair, needs{"host.state": "broken"}, gives{"host.state": "patched"})
	for i := range t.actions {
		t.actions[i].ForEach = []goap.Variable{{Name: "host", List: "hosts"}}
	}
	return t
}

func TestManyStatesAreSampled(t *testing.T) {
	const hosts = 40
	plan := func(job task) *goap.Plan { return planOf(t, job.actions, job.state, job.goal, job.opts) }

	worthIt := plan(patching(hosts, 5, 0))
	assert.Equal(t, "quick", worthIt.Steps[0].Template)
	assert.True(t, worthIt.Sampled && !worthIt.Optimal)
	assert.Equal(t, 1.0, worthIt.SuccessChance)
	assert.InEpsilon(t, hosts*(1+0.2*5), worthIt.ExpectedCost, 0.03)
	assert.Equal(t, worthIt, plan(patching(hosts, 5, 0)), "the samples are seeded")

	for name, job := range map[string]task{"dear to repair": patching(hosts, 20, 0), "may be fatal": patching(hosts, 5, 0.01)} {
		sure := plan(job)
		assert.Equal(t, []any{"sure", false, 1.0, 4.0 * hosts}, []any{sure.Steps[0].Template, sure.Sampled, sure.SuccessChance, sure.ExpectedCost}, name)
	}

	cornered := patching(hosts, 5, 0.01)
	cornered.opts.Exclude = []string{"sure"}
	assert.InDelta(t, math.Pow(0.99, hosts), plan(cornered).SuccessChance, 0.08)
}

func BenchmarkChances(b *testing.B) {
	for _, hosts := range []int{5, 40, 1000} {
		b.Run(fmt.Sprint("hosts-", hosts), func(b *testing.B) {
			job := patching(hosts, 5, 0)
			p := job.planner(b)
			for b.Loop() {
				_, err := job.planOn(p)
				require.NoError(b, err)
			}
		})
	}
}
