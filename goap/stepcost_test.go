package goap_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

// cheapestOrder tries every order of the actions that are left, each at its cost in the state before it.
func cheapestOrder(left []goap.ActionSpec, state goap.State) float64 {
	if len(left) == 0 {
		return 0
	}
	least := math.Inf(1)
	for i, a := range left {
		next := state.Clone()
		a.Effects.Predict(next)
		least = min(least, a.CostFunc(state)+cheapestOrder(slices.Delete(slices.Clone(left), i, i+1), next))
	}
	return least
}

func TestCostsAtTheirOwnStepsAgainstEveryOrder(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 5))
		task := timedTask{goal: goap.Conditions{}, state: goap.State{"load": []any{nil, 0, 2}[r.IntN(3)]}}
		for _, name := range []string{"a", "b", "c", "d"} {
			perUnit, prices := float64(r.IntN(4)), map[any]float64{nil: float64(r.IntN(9)), false: float64(r.IntN(9)), "wet": float64(r.IntN(9))}
			task.goal[name] = true
			task.actions = append(task.actions, goap.ActionSpec{
				Name: name, Preconditions: goap.Conditions{name: false}, CostKeys: []string{"load", "road"},
				Effects:  goap.Effects{name: true, "load": goap.Add(float64(r.IntN(5) - 2)).Min(0).Max(3), "road": []any{nil, false, "wet"}[r.IntN(3)]},
				CostFunc: func(s goap.State) float64 { return 1 + prices[s["road"]] + perUnit*goap.Key[float64]("load").Get(s) },
			})
		}
		plan := task.mustPlan(t)
		require.InDelta(t, cheapestOrder(task.actions, task.state), plan.Cost, 0, "seed %d", seed)
		require.True(t, plan.Optimal)
	}
}

func TestAnInstancesCostReadsItsOwnKeysInEachPlan(t *testing.T) {
	planner, err := goap.NewPlanner([]goap.ActionSpec{{
		Name: "copy", ForEach: []goap.Variable{{Name: "disk", List: "disks"}}, Effects: goap.Effects{"disk.copied": true},
		CostKeys: []string{"disk.size"}, CostFunc: goap.Key[float64]("disk.size").Get,
	}})
	require.NoError(t, err)
	state, goal := goap.State{"disks": []any{map[string]any{"id": "a", "size": 2}, map[string]any{"id": "b", "size": 5}}}, goap.Conditions{"disks.*.copied": true}
	for _, want := range []float64{7, 12} {
		plan, err := planner.Plan(t.Context(), state, goal, goap.PlanOptions{})
		require.NoError(t, err)
		assert.InDelta(t, want, plan.Cost, 0)
		state["disks.b.size"] = 10
	}
}

func TestCostKeysThatNoPlanCanKnowAreRefused(t *testing.T) {
	for want, effect := range map[string]any{
		`action "drive": CostKeys: "load": a step produces it`:            goap.Produced(),
		`action "drive": CostKeys: "load": it can take more than 1000`:    goap.Add(1),
		`action "drive": CostKeys: "load": it must hold a bool, a string`: []int{1},
		`action "drive": the result of CostFunc must be a finite number`:  -1,
	} {
		_, err := timedTask{goal: goap.Conditions{"home": true}, actions: []goap.ActionSpec{
			{Name: "buy", Effects: goap.Effects{"load": effect}},
			{Name: "drive", Effects: goap.Effects{"home": true}, CostKeys: []string{"load"}, CostFunc: goap.Key[float64]("load").Get},
		}}.plan(t.Context())
		assert.ErrorContains(t, err, want)
	}
	_, err := goap.NewPlanner([]goap.ActionSpec{{Name: "drive", CostKeys: []string{"load"}}})
	assert.EqualError(t, err, `action "drive": CostKeys: it needs CostFunc`)
}
