package goap_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

func TestAConditionMayReferToAKey(t *testing.T) {
	state := goap.State{"n": 5, "five": 5.0, "six": 6, "name": "a", "other": "a", "no": false}
	for _, c := range []struct {
		key       string
		predicate goap.Predicate
		holds     bool
	}{
		{"n", goap.GteKey("five"), true}, {"n", goap.GtKey("five"), false}, {"n", goap.LtKey("six"), true}, {"six", goap.LteKey("n"), false},
		{"n", goap.EqualsKey("five"), true}, {"name", goap.EqualsKey("other"), true}, {"missing", goap.EqualsKey("no"), true},
		{"n", goap.GteKey("missing"), false}, {"missing", goap.EqualsKey("absent"), false}, {"n", goap.GteKey("name"), false},
		{"n", goap.GteKey("five").And(goap.Lt(5)), false},
	} {
		conditions := needs{c.key: c.predicate}
		assert.Equal(t, c.holds, conditions.Holds(state), conditions)
		assert.Equal(t, c.holds, conditions.Resolve(state).Holds(state), conditions)

		data, err := json.Marshal(conditions)
		require.NoError(t, err)
		var read needs
		require.NoError(t, json.Unmarshal(data, &read))
		assert.Equal(t, conditions.String(), read.String())
	}
	assert.Equal(t, "{gte: {key: five}, lt: 5}", goap.GteKey("five").And(goap.Lt(5)).String())
	assert.Equal(t, "{subtract: {key: kg}, min: 0}", goap.SubtractKey("kg").Min(0).String())
}

func TestANumberMayBeAnOutcome(t *testing.T) {
	for _, effect := range []any{goap.AnyOutcome(), goap.Produced()} {
		list := actions{
			act("quote", 1, nil, gives{"price": effect}),
			act("borrow", 5, nil, gives{"balance": goap.Add(100)}),
			act("buy", 1, needs{"balance": goap.GteKey("price")}, gives{"bought": true, "balance": goap.SubtractKey("price")}),
		}
		assert.Equal(t, []string{"quote", "buy"}, planOf(t, list, goap.State{"balance": 10}, needs{"bought": true}).Names())
		assert.Equal(t, []string{"borrow", "buy"}, planOf(t, list, goap.State{"balance": 10, "price": 50}, needs{"bought": true}).Names())
	}
}

func TestAGoalMayReferToAKeyThatStepsSet(t *testing.T) {
	list := actions{act("choose", 1, nil, gives{"wanted": "v2"}), act("install", 1, nil, gives{"version": "v2"})}
	goal := needs{"version": goap.EqualsKey("wanted")}
	assert.ElementsMatch(t, []string{"choose", "install"}, planOf(t, list, nil, goal).Names())
	assert.Empty(t, planOf(t, list, goap.State{"wanted": "v1", "version": "v1"}, goal).Steps)
	assert.Equal(t, []string{"choose"}, planOf(t, list, goap.State{"wanted": "v1", "version": "v2"}, goal).Names())
}

func TestABadReferenceIsRefused(t *testing.T) {
	pay := act("pay", 0, nil, gives{"paid": true})
	pay.CostKey = "fee"
	_, err := goap.NewPlanner(actions{pay, act("raise", 1, nil, gives{"fee": goap.Add(1)})})
	require.EqualError(t, err, `action "pay": Cost: "fee": steps add to this key, so no value can be taken from it`)
	_, err = tryPlan(t, actions{act("raise", 1, nil, gives{"fee": goap.Add(1)})}, nil, needs{"x": goap.GtKey("fee")})
	require.EqualError(t, err, `goal: "fee": steps add to this key, so no value can be taken from it`)

	for want, fee := range map[string]any{
		`action "pay": "fee" must hold a number, not "3"`:                   "3",
		`action "pay": "fee" must be a finite number of at least 0, not -1`: -1,
		`needs fee {present: true}`:                                         nil,
	} {
		_, err = tryPlan(t, actions{pay}, goap.State{"fee": fee}, needs{"paid": true})
		assert.ErrorContains(t, err, want)
	}
}

func TestStepsThatOnlyAddToACapacityDoNotOrderEachOther(t *testing.T) {
	state := goap.State{"hosts": []string{"a", "b"}}
	bounded := planOf(t, rolling(), state, everyHost(), goap.PlanOptions{Capacity: goap.Resources{"down": 1}})
	assert.Equal(t, [][]int{nil, {0}, nil, {2}}, bounded.Dependencies())
	assert.Equal(t, [][]int{nil, {0}, {1}, {2}}, planOf(t, rolling(), state, everyHost()).Dependencies())

	_, err := tryPlan(t, actions{act("fill", 1, nil, gives{"down": 3})}, nil, nil, goap.PlanOptions{Capacity: goap.Resources{"down": 2}})
	assert.EqualError(t, err, `action "fill" sets "down" to 3, but its capacity keeps it from 0 to 2`)
}

// The plain search knows only Holds and Predict, and tries every state.
func TestReferencesAndCapacitiesAgreeWithAPlainSearch(t *testing.T) {
	const capacity = 4
	solved := 0
	for seed := range uint64(400) {
		list, state, goal := randomReferences(rand.New(rand.NewPCG(seed, 2)))
		take := func(a goap.ActionSpec, from goap.State) (to goap.State, cost float64, ok bool) {
			to = from.Clone()
			a.Effects.Predict(to)
			n := goap.Key[int]("n").Get(to)
			return to, a.Cost + goap.Key[float64](a.CostKey).Get(from), a.Preconditions.Holds(from) && 0 <= n && n <= capacity
		}
		least, costs, queue := math.Inf(1), map[string]float64{fmt.Sprint(state): 0}, []goap.State{state}
		for ; len(queue) > 0; queue = queue[1:] {
			sofar := costs[fmt.Sprint(queue[0])]
			if goal.Holds(queue[0]) {
				least = min(least, sofar)
			}
			for _, a := range list {
				to, cost, ok := take(a, queue[0])
				if known, seen := costs[fmt.Sprint(to)]; ok && (!seen || sofar+cost < known) {
					costs[fmt.Sprint(to)], queue = sofar+cost, append(queue, to)
				}
			}
		}

		plan, err := tryPlan(t, list, state, goal, goap.PlanOptions{Capacity: goap.Resources{"n": capacity}})
		if math.IsInf(least, 1) {
			require.ErrorAs(t, err, new(*goap.NoPlanError), "seed %d", seed)
			continue
		}
		require.NoError(t, err, "seed %d", seed)
		require.InDelta(t, least, plan.Cost, 0, "seed %d", seed)
		for _, step := range plan.Steps {
			var ok bool
			state, _, ok = take(list[step.Action[0]-'A'], state)
			require.True(t, ok, "seed %d: %s", seed, step.Action)
		}
		require.True(t, goal.Holds(state), "seed %d", seed)
		solved += min(len(plan.Steps), 1)
	}
	assert.Greater(t, solved, 100)
}

// randomReferences makes a task in which steps set a and b, add to n, and take values from a and b.
func randomReferences(r *rand.Rand) (list actions, state goap.State, goal needs) {
	source := func() string { return []string{"a", "b"}[r.IntN(2)] }
	test := func() goap.Predicate {
		return []func(string) goap.Predicate{goap.GtKey, goap.GteKey, goap.LtKey, goap.LteKey, goap.EqualsKey}[r.IntN(5)](source())
	}
	for i := range 7 {
		a := act(moveName(i), float64(1+r.IntN(3)), needs{}, gives{})
		if r.IntN(2) == 0 {
			a.Preconditions[[]string{"n", "a"}[r.IntN(2)]] = test()
		}
		for range 2 {
			maps.Copy(a.Effects, []gives{
				{"n": goap.AddKey(source())}, {"n": goap.SubtractKey(source())}, {"n": goap.Add(1)}, {source(): r.IntN(4)}, {"done": true},
			}[r.IntN(5)])
		}
		if r.IntN(4) == 0 {
			a.Cost, a.CostKey = 0, source()
		}
		list = append(list, a)
	}
	return list, goap.State{"a": r.IntN(4), "b": r.IntN(4), "n": 0, "done": false}, needs{"done": true, "n": test()}
}
