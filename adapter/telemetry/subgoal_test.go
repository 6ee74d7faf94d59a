package telemetry_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestAChildIsTracedUnderItsStepInEachStretch(t *testing.T) {
	l := newLab(t)
	charge := goap.ActionSpec{Name: "charge", Preconditions: goap.Conditions{"ok": true}, Effects: goap.Effects{"paid": true}}
	charge.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) { l.mark(ctx, "bank"); return nil, nil }
	ok := goap.ActionSpec{Name: "ok", Effects: goap.Effects{"ok": true}, Await: goap.Await{Event: "ok"}}
	pay := graph.WithSubgoal(goap.ActionSpec{Name: "pay", Effects: goap.Effects{"paid": true}},
		graph.Subgoal{Actions: []goap.ActionSpec{ok, charge}, Goal: want("paid")})
	g := l.graph(graph.Config{Store: graph.NewMemoryStore()}, pay)
	result, _ := g.Invoke(t.Context(), want("paid"), nil)
	_, err := g.Signal(t.Context(), result.ID, graph.Event{Name: "ok"})
	require.NoError(t, err)

	assert.Equal(t, `run
  plan
  step pay
    attempt pay
      run
        plan
        step ok
          attempt ok
run
  step pay
    attempt pay
      run
        step ok
          attempt ok
        step charge
          attempt charge
            bank`, l.tree())
	assert.Zero(t, l.open())
	assert.Equal(t, []float64{1, 1}, []float64{l.series()["runs waiting"], l.series()["runs goal_achieved"]})
}
