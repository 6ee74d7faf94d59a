package graph_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// The tests of this file run on synctest's clock, on which a sleep takes no time.

func cancelledAfter(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(d, cancel)
	return ctx
}

func took(result *graph.Result) time.Duration { return result.Updated.Sub(result.Created) }

func TestALateAttemptChangesNoStateAndIsNotRetriedUntilItHasReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := step("a", func(ctx context.Context, _ goap.State) (goap.State, error) {
			if graph.CallFrom(ctx).Attempt == 1 {
				time.Sleep(3 * time.Second)
				return goap.State{"late": true}, nil
			}
			return nil, nil
		})
		a.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, Timeout: time.Second, BackoffInitial: time.Second}
		result, err := build(t, graph.Config{}, a).Invoke(t.Context(), want("a"), nil)
		require.NoError(t, err)
		assert.Equal(t, event.OutcomeUnknown, result.Attempts[0].Outcome)
		assert.ErrorIs(t, result.Attempts[0].Err, context.DeadlineExceeded)
		assert.Equal(t, goap.State{"a": true}, result.State)
		assert.Equal(t, 4*time.Second, took(result))
	})
}

func TestAnUnsafeActionThatIsStillRunningIsInDoubtAndIsNotReconciled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := step("a", func(context.Context, goap.State) (goap.State, error) { <-t.Context().Done(); return nil, nil })
		a.Qos = qos.ActionQos{MaxAttempts: 2, Timeout: time.Second}
		a.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) {
			t.Error("Reconcile was asked")
			return nil, false, nil
		}
		result, _ := build(t, graph.Config{Grace: 2 * time.Second}, a).Invoke(t.Context(), want("a"), nil)
		assert.Equal(t, graph.InDoubt, result.Status)
		assert.Contains(t, result.Reason, "still running")
		assert.Equal(t, 3*time.Second, took(result))
	})
}

func TestCancellingEndsABackoffAtOnceAndTheUndoGetsALiveContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := step("a", succeed), step("b", fail, "a")
		a.Compensate = func(ctx context.Context, _ goap.State) error { return ctx.Err() }
		b.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Hour}
		result, err := build(t, graph.Config{}, a, b).Invoke(cancelledAfter(t, time.Second), want("b"), nil)
		assert.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, graph.Cancelled, result.Status)
		assert.Equal(t, []string{"a"}, result.Compensated)
		assert.Equal(t, time.Second, took(result))
	})
}

func TestAWaitThatWouldPassTheContextsDeadlineIsNotBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := step("a", fail)
		a.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Hour}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		result, err := build(t, graph.Config{}, a).Invoke(ctx, want("a"), nil)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Zero(t, took(result))
	})
}

func TestInDoubtOutranksCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := step("a", succeed), step("b", hang, "a")
		a.Compensate, b.Qos = undo, qos.FireOnce
		result, _ := build(t, graph.Config{}, a, b).Invoke(cancelledAfter(t, time.Second), want("b"), nil)
		assert.Equal(t, graph.InDoubt, result.Status)
		assert.Empty(t, result.Compensated)
	})
}

func TestAContextThatHasEndedBeginsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := build(t, graph.Config{}, step("a", succeed)).Invoke(ctx, want("a"), nil)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, result.Attempts)
}

func TestTheEndOfItsContextPausesADurableRunWhichKeepsItsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := step("a", succeed)
		b := step("b", func(ctx context.Context, _ goap.State) (goap.State, error) {
			if call := graph.CallFrom(ctx); call.Attempt > 1 {
				assert.EqualError(t, call.LastError, "broken")
				return nil, nil
			}
			return nil, errBroken
		}, "a")
		a.Compensate, b.Qos = undo, qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Hour}
		g := build(t, graph.Config{Store: durable{graph.NewMemoryStore()}}, a, b)

		result, _ := g.Invoke(cancelledAfter(t, time.Minute), want("b"), nil)
		assert.Equal(t, graph.Paused, result.Status)
		assert.Empty(t, result.Compensated)

		result, err := g.Resume(t.Context(), result.ID)
		require.NoError(t, err)
		assert.Equal(t, time.Hour, took(result))
	})
}

func TestParallelStepsOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(_ context.Context, s goap.State) (goap.State, error) { time.Sleep(time.Minute); return s, nil }
		g := build(t, graph.Config{Parallel: 3}, step("a", slow), step("b", slow), step("c", slow), step("d", slow, "a", "b", "c"))
		result, err := g.Invoke(t.Context(), want("d"), goap.State{"a": false})
		require.NoError(t, err)
		assert.Equal(t, 2*time.Minute, took(result))
		assert.Equal(t, goap.State{"a": true, "b": true, "c": true, "d": true}, result.State)
	})
}
