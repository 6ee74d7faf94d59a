package perform_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

type (
	sensor   = func(context.Context, goap.State) (goap.State, error)
	guard    = func(context.Context, string, goap.State) error
	settings = perform.Settings[sensor, guard]
)

var errBroken = errors.New("broken")

// pay is the call of the one action that [performer] defines.
var pay = engine.Call{Action: "pay", ID: 1, Key: "k1", State: goap.State{"order": 7}}

func performer(t *testing.T, s settings, action goap.ActionSpec) *perform.Performer {
	action.Name = pay.Action
	if action.Effects == nil {
		action.Effects = goap.Effects{"paid": true}
	}
	planner, err := goap.NewPlanner([]goap.ActionSpec{action})
	require.NoError(t, err)
	return perform.New(planner, []goap.ActionSpec{action}, s)
}

func returns(output goap.State, err error) func(context.Context, goap.State) (goap.State, error) {
	return func(context.Context, goap.State) (goap.State, error) { return output, err }
}

func execute(ctx context.Context, p *perform.Performer, c engine.Call) engine.ExecuteAnswer {
	return p.Do(ctx, engine.Execute{Call: c}).(engine.ExecuteAnswer)
}

func reconcile(ctx context.Context, p *perform.Performer, c engine.Call) engine.ReconcileAnswer {
	return p.Do(ctx, engine.Reconcile{Call: c}).(engine.ReconcileAnswer)
}
