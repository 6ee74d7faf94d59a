package graph_test

import (
	"context"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestWhatAnActionReturnsOverridesItsEffectUnlessItIsOnlyACopyOfTheState(t *testing.T) {
	just := func(returned goap.State) func(goap.State) goap.State {
		return func(goap.State) goap.State { return returned }
	}
	same := func(s goap.State) goap.State { return s }
	edited := func(s goap.State) goap.State {
		s = maps.Clone(s)
		s["receipt"] = 1
		return s
	}
	unpaid, order := goap.State{"paid": false}, goap.State{"paid": false, "order": 7, "note": "x"}
	for name, c := range map[string]struct {
		state   goap.State
		returns func(goap.State) goap.State
		paid    bool
	}{
		"the old value":                     {order, just(goap.State{"paid": false}), false},
		"the old value, which is all":       {unpaid, just(goap.State{"paid": false}), false},
		"the old value, with another":       {order, just(goap.State{"paid": false, "order": 7}), false},
		"the old value, with a new key":     {unpaid, just(goap.State{"paid": false, "code": 402}), false},
		"nil for a key that is missing":     {goap.State{"order": 7}, just(goap.State{"paid": nil}), false},
		"nothing":                           {order, just(nil), true},
		"only another key":                  {order, just(goap.State{"order": 7}), true},
		"the state":                         {order, same, true},
		"the state, which has only its key": {unpaid, same, true},
		"an edited copy":                    {order, edited, true},
	} {
		direct := step("paid", func(_ context.Context, s goap.State) (goap.State, error) { return c.returns(s), nil })
		reconciled := step("paid", func(context.Context, goap.State) (goap.State, error) { return nil, qos.Unknown(errBroken) })
		reconciled.Reconcile = func(_ context.Context, s goap.State) (goap.State, bool, error) { return c.returns(s), true, nil }
		for _, pay := range []goap.ActionSpec{direct, reconciled} {
			pay.Qos = qos.FireOnce
			result, err := build(t, graph.Config{}, pay).Invoke(t.Context(), want("paid"), c.state)
			assert.Equal(t, c.paid, err == nil, name)
			assert.Equal(t, c.paid, result.State["paid"] == true, name)
		}
	}
}
