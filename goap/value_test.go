package goap_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

type stage string

func TestConditionsMeanTheSameToHoldsAndToThePlanner(t *testing.T) {
	for _, c := range []struct {
		value, want any
		holds       bool
	}{
		{nil, false, true}, {nil, 0, true}, {nil, nil, true}, {nil, "", false}, {false, nil, false}, {false, 0, false},
		{int8(3), 3.0, true}, {uint64(3), json.Number("3"), true}, {float32(0.1), 0.1, true}, {math.Copysign(0, -1), 0, true},
		{int64(1<<53 + 1), int64(1 << 53), false}, {uint64(math.MaxUint64), uint64(math.MaxUint64), true},
		{stage("done"), "done", true}, {"true", true, false}, {1, true, false}, {time.Second, 1e9, true},
		{nil, goap.Lt(1), true}, {2, goap.Gt(2), false}, {2, goap.Gte(2).And(goap.Lte(2)), true}, {"5", goap.Gt(1), false},
		{math.NaN(), goap.Lt(1), false}, {math.Inf(1), goap.Gt(1), true},
		{nil, goap.Not(false), false}, {"a", goap.Not("b").And(goap.Not("a")), false}, {[]int{1}, goap.Not(nil), true},
		{nil, goap.OneOf("a", 0), true}, {"b", goap.OneOf("a", "b").And(goap.OneOf("a", "c")), false},
		{false, goap.Present(), true}, {nil, goap.Present(), false}, {map[string]int{}, goap.Present(), true},
		{goap.Produced(), goap.Present(), true}, {goap.Produced(), goap.Not(1), false},
	} {
		goal, state := needs{"x": c.want}, goap.State{"x": c.value}
		assert.Equal(t, c.holds, goal.Holds(state), "%#v against %v", c.value, goal)
		for _, padding := range []int{0, 70} { // with few actions and with many
			job := task{actions: pipeline(padding, 1).actions, state: state, goal: needs{"done": true}}
			job.add("go", 1, goal, gives{"done": true})
			_, err := job.planOn(job.planner(t))
			assert.Equal(t, c.holds, err == nil, "%#v against %v: %v", c.value, goal, err)
		}
	}
}

func TestEqualComparesByValue(t *testing.T) {
	for _, pair := range [][2]any{{nil, false}, {0.0, nil}, {int8(1), 1.0}, {math.NaN(), math.NaN()}, {stage("a"), "a"}, {[]int{1}, []int{1}}} {
		assert.True(t, goap.Equal(pair[0], pair[1]), "%v", pair)
	}
	for _, pair := range [][2]any{{false, 0}, {nil, ""}, {"1", 1}, {[]int{1}, []int{2}}, {[]int{}, nil}} {
		assert.False(t, goap.Equal(pair[0], pair[1]), "%v", pair)
	}
}

func TestAddKeepsTheTypeAndTheDigits(t *testing.T) {
	for _, c := range []struct {
		old  any
		add  goap.Increment
		want any
	}{
		{nil, goap.Add(2), 2}, {"text", goap.Add(2), 2}, {1, goap.Add(0.5), 1.5}, {0.3, goap.Add(-0.1), 0.2},
		{int8(1), goap.Add(1), int8(2)}, {int8(127), goap.Add(1), 128}, {uint(0), goap.Add(-1), -1}, {2.0, goap.Add(1), 3.0},
		{int64(1 << 53), goap.Add(1), int64(1<<53 + 1)}, {json.Number("4"), goap.Add(1), json.Number("5")},
		{1, goap.Add(-5).Min(0), 0}, {9, goap.Add(5).Max(10), 10},
	} {
		assert.Equal(t, goap.State{"n": c.want}, gives{"n": c.add}.Changes(goap.State{"n": c.old}), "%#v %v", c.old, c.add)
	}
}

func TestPredictAppliesEveryKindOfEffect(t *testing.T) {
	effects, state := gives{"gone": nil, "n": goap.Add(1), "page": goap.Produced(), "ok": true}, goap.State{"gone": 1, "n": 1}
	assert.Equal(t, goap.State{"gone": nil, "n": 2, "ok": true}, effects.Changes(state))
	effects.Predict(state)
	assert.Equal(t, goap.State{"n": 2, "page": goap.Produced(), "ok": true}, state)
}

func TestKeysKeepTheirTypesThroughJSON(t *testing.T) {
	type order struct {
		ID    int64
		Items []string
	}
	const (
		placed = goap.Key[order]("order")
		wait   = goap.Key[time.Duration]("wait")
		price  = goap.Key[float64]("price")
	)
	before := goap.State{"half": 3.5, "big": 300}
	placed.Set(before, order{1<<62 + 1, []string{"tea"}})
	wait.Set(before, time.Minute)
	price.Set(before, 3)
	data, err := json.Marshal(before)
	require.NoError(t, err)
	var s goap.State
	require.NoError(t, json.Unmarshal(data, &s))

	assert.Equal(t, placed.Get(before), placed.Get(s))
	assert.Equal(t, time.Minute, wait.Get(s))
	assert.Equal(t, 3.0, price.Get(s))
	for _, name := range []string{"half", "big", "order", "missing"} {
		_, ok := goap.Key[int8](name).Lookup(s)
		assert.False(t, ok, name)
	}
}

func TestConditionsAreWrittenAsInADomainFile(t *testing.T) {
	c := needs{"n": goap.Gte(1).And(goap.Lt(5)), "env": goap.OneOf("a", "b"), "ok": true, "doc": goap.Present(), "v": goap.Not(2)}
	const text = `{doc: {present: true}, env: {one_of: ["a", "b"]}, n: {gte: 1, lt: 5}, ok: true, v: {not: 2}}`
	assert.Equal(t, text, c.String())
	data, err := json.Marshal(c)
	require.NoError(t, err)
	var back goap.Conditions
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, text, back.String())
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"n": {"above": 1}}`), &back), `condition "n": "above" with 1 is no predicate`)
}

func FuzzConditionsSurviveJSON(f *testing.F) {
	f.Add(`{"a": {"gt": 1e3, "not": [null, "x"]}, "b": {"present": false}, "c": 18446744073709551615}`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second goap.Conditions
		if json.Unmarshal([]byte(text), &first) != nil {
			return
		}
		data, err := json.Marshal(first)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &second))
		require.Equal(t, first.String(), second.String())
	})
}
