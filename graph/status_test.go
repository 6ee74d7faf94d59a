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
	"github.com/goapher/goapher/qos"
)

func reject(context.Context, goap.State, goap.State) error { return errBroken }

func TestWhetherARejectedAttemptWasUndoneIsAskedBeforeWhetherToKeepIt(t *testing.T) {
	for _, refunded := range []bool{true, false} {
		pay := step("pay", succeed)
		pay.Qos, pay.EffectValidator, pay.CompensateQos = qos.AtMostOnce, reject, qos.FireOnce
		pay.Compensate = func(context.Context, goap.State) error { return context.DeadlineExceeded }
		g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)
		result, _ := g.Invoke(t.Context(), want("pay"), nil)
		require.True(t, result.UndoInDoubt)
		assert.Equal(t, "pay stays in place, and the run asks whether to keep its result", result.IfNotApplied)

		result, _ = g.Resolve(t.Context(), result.ID, graph.Resolution{Applied: refunded})
		if refunded {
			assert.Equal(t, graph.ActionFailed, result.Status)
			assert.Equal(t, []string{"pay"}, result.Compensated)
		} else {
			assert.False(t, result.UndoInDoubt)
			result, _ = g.Resolve(t.Context(), result.ID, graph.Resolution{Applied: true})
			assert.Equal(t, graph.GoalAchieved, result.Status)
		}
		assert.False(t, result.NeedsAttention)
	}
}

func TestARollbackDoesNotUndoARejectedAttemptWhoseRetryReachedTheGoal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		undos, bucket := 0, step("bucket", succeed)
		bucket.Qos, bucket.CompensateQos = qos.Retry, qos.FireOnce
		bucket.Compensate = func(context.Context, goap.State) error { undos++; return errBroken }
		bucket.EffectValidator = func(ctx context.Context, _, _ goap.State) error {
			return map[bool]error{true: errBroken}[graph.CallFrom(ctx).Attempt == 1]
		}
		g := build(t, graph.Config{Store: graph.NewMemoryStore()}, bucket)
		result, err := g.Invoke(t.Context(), want("bucket"), nil)
		require.NoError(t, err)
		result, err = g.Rollback(t.Context(), result.ID)
		require.NoError(t, err)
		assert.Equal(t, 1, undos)
		assert.True(t, result.NeedsAttention)
	})
}

func TestAnActionIsInDoubtWhileAnotherDriverHasTheRunInsideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pay := step("pay", func(context.Context, goap.State) (goap.State, error) { time.Sleep(time.Minute); return nil, nil })
		inner, opts := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay), graph.RunOptions{ID: "payment"}
		go func() { _, _ = inner.Invoke(t.Context(), want("pay"), nil, opts) }()
		synctest.Wait()
		order := around("order", inner, want("pay"), opts)
		order.Qos = qos.FireOnce
		result, err := build(t, graph.Config{}, order).Invoke(t.Context(), want("order"), nil)
		assert.Equal(t, graph.InDoubt, result.Status)
		assert.ErrorIs(t, err, graph.ErrLeased)
		time.Sleep(time.Hour)
	})
}

func TestARunSaysThatAnUnsafeActionWhichReturnedFalseIsSpent(t *testing.T) {
	pay := step("pay", func(context.Context, goap.State) (goap.State, error) { return goap.State{"pay": false}, nil }, "hold")
	hold := step("hold", succeed)
	pay.Qos, hold.Qos = qos.FireOnce, qos.FireOnce
	result, _ := build(t, graph.Config{}, hold, pay).Invoke(t.Context(), want("pay"), nil)
	assert.Contains(t, result.Reason, "; pay may not run again, being unsafe and done")
}
