package tune_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/tune"
)

func TestFitLearnsTheChancesOfATemplatesOutcomes(t *testing.T) {
	calls, hosts := 0, []goap.Variable{{Name: "host", List: "hosts"}}
	actions := []goap.ActionSpec{{
		Name: "check", ForEach: hosts, Cost: 1,
		Effects: goap.Effects{"host.disk": goap.Outcomes("fine", "full", "gone"), "host.checked": true},
		Execute: func(context.Context, goap.State) (goap.State, error) {
			if calls++; calls%4 == 0 {
				return goap.State{"host.disk": "full"}, nil
			}
			return goap.State{"host.disk": "fine"}, nil
		},
	}}
	var entries []event.Entry
	g, err := graph.New(actions, graph.Config{Listeners: []graph.Listener{func(_ context.Context, e event.Entry) { entries = append(entries, e) }}})
	require.NoError(t, err)
	state := goap.State{"hosts": []any{"web1", "db.example.com"}}
	for range 50 {
		_, err := g.Invoke(t.Context(), goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.checked": true}}, state)
		require.NoError(t, err)
	}

	fitted := tune.Fit(actions, append(entries, entries...))
	require.Len(t, fitted.Chances, 1)
	c := fitted.Chances[0]
	assert.Equal(t, []any{"check", "host.disk", 100}, []any{c.Action, c.Key, c.Steps})
	assert.Equal(t, `{outcomes: {"fine": 0.7457, "full": 0.2509, "gone": 0.0034}}`, c.Outcome.String())

	planner, err := goap.NewPlanner(fitted.WithChances(actions))
	require.NoError(t, err)
	plan, err := planner.Plan(t.Context(), state, goap.Conditions{"hosts.*.disk": "fine"}, goap.PlanOptions{})
	require.NoError(t, err)
	assert.InDelta(t, 0.7457*0.7457, plan.SuccessChance, 1e-6)
}
