package graph_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/cases"
	"github.com/goapher/goapher/qos"
)

func TestTheTableOfCasesWithoutAStore(t *testing.T) {
	for _, c := range cases.Table() {
		if len(c.Requests) > 0 {
			continue // a run that is not stored takes none
		}
		t.Run(c.Name, func(t *testing.T) {
			world := c.NewWorld(nil)
			result, err := build(t, world.Config, world.Actions...).Invoke(t.Context(), c.Goal(), goap.State{"done": false})
			assert.Equal(t, result.Status == graph.GoalAchieved, err == nil)
			world.Check(t, result)
		})
	}
}

func TestTheErrorOfARunReachesItsCause(t *testing.T) {
	a := step("a", func(context.Context, goap.State) (goap.State, error) {
		return nil, fmt.Errorf("reading: %w", &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist})
	})
	g := build(t, graph.Config{}, a)
	_, err := g.Invoke(t.Context(), want("a"), nil)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorAs(t, err, new(*fs.PathError))
	assert.ErrorAs(t, err, new(*graph.RunError))

	result, err := g.Invoke(t.Context(), want("b"), nil)
	assert.Equal(t, graph.NoPlan, result.Status)
	assert.ErrorAs(t, err, new(*goap.NoPlanError))
}

func TestWhatCannotRunIsRefusedBeforeARunBegins(t *testing.T) {
	_, err := graph.New([]goap.ActionSpec{{Name: "a", Cost: -1}}, graph.Config{Parallel: -1, Guards: []graph.Guard{nil}})
	for _, text := range []string{"Cost", "nothing to run", "Parallel", "is nil"} {
		assert.ErrorContains(t, err, text)
	}

	g := build(t, graph.Config{}, step("a", succeed))
	for _, goal := range []goals.Goal{nil, goals.AnyOf(), goals.Sequence(want("a"), nil), goals.GoalSpec{MaxReplans: -5}} {
		result, err := g.Invoke(t.Context(), goal, nil)
		assert.Nil(t, result)
		assert.ErrorContains(t, err, "invalid goal")
	}
	_, err = g.Invoke(t.Context(), want("a"), nil, graph.RunOptions{ID: "a\nb"})
	assert.ErrorContains(t, err, "invalid run id")
}

func TestOnlyTheKeysThatASuccessfulAttemptChangedOverrideItsEffects(t *testing.T) {
	a := step("a", func(ctx context.Context, s goap.State) (goap.State, error) {
		if graph.CallFrom(ctx).Attempt == 1 {
			s["spoilt"] = true
			return s, errBroken
		}
		s["size"] = "large"
		return s, nil
	})
	a.Effects["size"], a.Effects["n"] = "small", goap.Add(1)
	start := goap.State{"a": false, "n": 1, "doc": []byte("payload")}
	result, err := build(t, graph.Config{}, a).Invoke(t.Context(), want("a"), start)
	require.NoError(t, err)
	assert.Equal(t, goap.State{"a": true, "n": 2, "size": "large", "doc": []byte("payload")}, result.State)
	assert.Equal(t, goap.State{"a": false, "n": 1, "doc": []byte("payload")}, start)
}

func TestAValidatorSeesBothStatesAndTheUndoSeesWhatItRejected(t *testing.T) {
	var undone []any
	a := step("a", func(ctx context.Context, _ goap.State) (goap.State, error) {
		return goap.State{"draft": graph.CallFrom(ctx).Attempt}, nil
	})
	a.EffectValidator = func(_ context.Context, before, after goap.State) error {
		assert.Empty(t, before)
		if after["draft"] != 3 {
			return errBroken
		}
		return nil
	}
	a.Compensate = func(_ context.Context, s goap.State) error { undone = append(undone, s["draft"]); return nil }
	result, err := build(t, graph.Config{}, a).Invoke(t.Context(), want("a"), nil)
	require.NoError(t, err)
	assert.Equal(t, event.OutcomeRejected, result.Attempts[0].Outcome)
	assert.Equal(t, []any{1, 2}, undone)
}

func TestAnActionThatDoesNotReturnWhatItProducesIsRejected(t *testing.T) {
	a := step("a", succeed)
	a.Effects["id"] = goap.Produced()
	_, err := build(t, graph.Config{}, a).Invoke(t.Context(), want("a"), nil)
	assert.ErrorContains(t, err, `no value for "id"`)
}

func TestAnActionKnowsItsCallAndReportsWhatItSpent(t *testing.T) {
	var calls []graph.Call
	a := step("a", func(ctx context.Context, _ goap.State) (goap.State, error) {
		graph.Spend(ctx, "tokens", 40)
		graph.Spend(ctx, "tokens", 2)
		if calls = append(calls, graph.CallFrom(ctx)); len(calls) == 1 {
			return nil, errBroken
		}
		return nil, nil
	})
	a.Uses = goap.Resources{"tokens": 100, "calls": 1}
	result, err := build(t, graph.Config{}, a).Invoke(t.Context(), want("a"), nil, graph.RunOptions{ID: "r"})
	require.NoError(t, err)
	key := calls[0].IdempotencyKey
	assert.NotEmpty(t, key)
	assert.EqualExportedValues(t, []graph.Call{
		{RunID: "r", Action: "a", Attempt: 1, IdempotencyKey: key},
		{RunID: "r", Action: "a", Attempt: 2, IdempotencyKey: key, LastError: errBroken},
	}, calls)
	assert.Equal(t, goap.Resources{"tokens": 84, "calls": 2}, result.Spend)
	assert.Zero(t, graph.CallFrom(t.Context()))
}

func TestNoPanicReachesTheCaller(t *testing.T) {
	var nilError *fs.PathError
	for name, spoil := range map[string]func(*goap.ActionSpec, *graph.Config){
		"Execute": func(a *goap.ActionSpec, _ *graph.Config) {
			a.Execute = func(context.Context, goap.State) (goap.State, error) { panic("oops") }
		},
		"a nil error": func(a *goap.ActionSpec, _ *graph.Config) {
			a.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, nilError }
		},
		"EffectValidator": func(a *goap.ActionSpec, _ *graph.Config) {
			a.EffectValidator = func(context.Context, goap.State, goap.State) error { panic("oops") }
		},
		"CostFunc": func(a *goap.ActionSpec, _ *graph.Config) { a.CostFunc = func(goap.State) float64 { panic("oops") } },
		"RetryIf": func(a *goap.ActionSpec, _ *graph.Config) {
			a.Execute, a.Qos.RetryIf = fail, func(error) bool { panic("oops") }
		},
		"Guard": func(_ *goap.ActionSpec, c *graph.Config) {
			c.Guards = []graph.Guard{func(context.Context, string, goap.State) error { panic("oops") }}
		},
	} {
		a, cfg := step("a", succeed), graph.Config{Listeners: []graph.Listener{func(context.Context, event.Entry) { panic("oops") }}}
		a.Qos = qos.FireOnce
		spoil(&a, &cfg)
		_, err := build(t, cfg, a).Invoke(t.Context(), want("a"), nil)
		assert.Regexp(t, "panic|it is a nil pointer", err, name)
	}
}

func TestListenersHearEveryEntryInOrderAndTheLogHasNoState(t *testing.T) {
	var kinds []string
	var log bytes.Buffer
	cfg := graph.Config{
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Listeners: []graph.Listener{func(_ context.Context, entry event.Entry) {
			kinds = append(kinds, entry.Event.Kind())
			assert.Len(t, kinds, entry.Seq)
		}},
	}
	_, err := build(t, cfg, step("a", succeed)).Invoke(t.Context(), want("a"), goap.State{"password": "hunter2"})
	require.NoError(t, err)
	assert.Equal(t, "created started planned attempt_started attempt_finished completed goal_reached ending finished", strings.Join(kinds, " "))
	assert.Contains(t, log.String(), "action=a attempt=1 outcome=succeeded")
	assert.NotContains(t, log.String(), "hunter2")
}

func TestOneGraphServesThousandsOfRunsEachWithItsOwnBlacklist(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cheap := step("cheap", func(_ context.Context, s goap.State) (goap.State, error) {
			if s["unlucky"] == true {
				return nil, errBroken
			}
			return nil, nil
		})
		dear := step("dear", succeed)
		cheap.Qos, cheap.Effects["done"], dear.Cost, dear.Effects["done"] = qos.Retry, true, 1, true
		g := build(t, graph.Config{Parallel: 2}, cheap, dear)

		var runs sync.WaitGroup
		for i := range 2000 {
			runs.Go(func() {
				result, err := g.Invoke(t.Context(), want("done"), goap.State{"unlucky": i%2 == 1})
				assert.NoError(t, err)
				assert.Len(t, result.Attempts, 1+4*(i%2))
			})
		}
		runs.Wait()
	})
}

func TestTheCoreLinksOnlyTheStandardLibraryBackoffAndGonum(t *testing.T) {
	const format = "{{with .Module}}{{.Path}}{{end}}"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, ".", "../qos", "../policy", "../goap", "../goals").Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Log(string(failed.Stderr))
	}
	require.NoError(t, err)
	allowed := []string{"github.com/goapher/goapher", "github.com/cenkalti/backoff/v4", "gonum.org/v1/gonum"}
	require.NotEmpty(t, out)
	assert.Subset(t, allowed, strings.Fields(string(out)))
}
