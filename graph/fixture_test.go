package graph_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errBroken = errors.New("broken")

type execute = func(context.Context, goap.State) (goap.State, error)

func succeed(context.Context, goap.State) (goap.State, error) { return nil, nil }

func fail(context.Context, goap.State) (goap.State, error) { return nil, errBroken }

func hang(ctx context.Context, _ goap.State) (goap.State, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func undo(context.Context, goap.State) error { return nil }

// step returns an action that gives the key of its own name, and needs those of others.
func step(name string, run execute, needs ...string) goap.ActionSpec {
	action := goap.ActionSpec{Name: name, Preconditions: goap.Conditions{}, Effects: goap.Effects{name: true}, Execute: run}
	for _, key := range needs {
		action.Preconditions[key] = true
	}
	return action
}

func want(key string) goals.GoalSpec { return goals.GoalSpec{Conditions: goap.Conditions{key: true}} }

func build(t testing.TB, cfg graph.Config, actions ...goap.ActionSpec) *graph.Graph {
	t.Helper()
	g, err := graph.New(actions, cfg)
	require.NoError(t, err)
	return g
}

// durable is a memory store that claims to outlive the process.
type durable struct{ graph.Store }

func (durable) Durable() bool { return true }
