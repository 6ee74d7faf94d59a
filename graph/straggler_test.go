package graph_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestAnAttemptThatOutlivesItsTimeoutIsReconciledOnResuming(t *testing.T) {
	for _, charges := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			asked, charged, release := 0, false, make(chan struct{})
			pay := step("pay", func(context.Context, goap.State) (goap.State, error) { <-release; return nil, nil })
			pay.Qos = qos.ActionQos{MaxAttempts: 1, Timeout: time.Second}
			pay.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { asked++; return nil, charged, nil }
			g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)

			result, _ := g.Invoke(t.Context(), want("pay"), nil)
			assert.Contains(t, result.Reason, "it was still running")
			assert.Zero(t, asked)

			result, _ = g.Resume(t.Context(), result.ID)
			assert.Equal(t, 1, asked)
			assert.Equal(t, graph.InDoubt, result.Status, "while it runs, a no proves nothing")

			charged = charges
			close(release)
			synctest.Wait()
			result, _ = g.Resume(t.Context(), result.ID)
			assert.Equal(t, map[bool]graph.Status{true: graph.GoalAchieved, false: graph.ActionFailed}[charges], result.Status)
		})
	}
}

type leftRunningError struct{ error }

func (leftRunningError) StillRunning() bool { return true }

func TestOnlyAPersonCanSayThatAnAttemptWhichLeftWorkRunningDidNotHappen(t *testing.T) {
	asked, charged, pay := 0, false, step("pay", failWith(leftRunningError{errBroken}))
	pay.Qos, pay.Reconcile = qos.AtMostOnce, func(context.Context, goap.State) (goap.State, bool, error) { asked++; return nil, charged, nil }
	g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)
	result, _ := g.Invoke(t.Context(), want("pay"), nil)
	assert.Zero(t, asked)
	result, _ = g.Resume(t.Context(), result.ID)
	assert.Contains(t, result.Reason, "left something at work")
	charged = true
	result, _ = g.Resume(t.Context(), result.ID)
	assert.Equal(t, graph.GoalAchieved, result.Status)
	assert.Len(t, result.Attempts, 1)
}

func TestAPlainFailureThatLeftWorkRunningIsReportedAndNotUndone(t *testing.T) {
	up := step("up", failWith(leftRunningError{errBroken}))
	up.Qos = qos.FireOnce
	result, _ := build(t, graph.Config{}, up).Invoke(t.Context(), want("up"), nil)
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Equal(t, []string{"up"}, result.MaybeApplied)

	up.Compensate, up.CompensateFailed = undo, true
	result, _ = build(t, graph.Config{}, up).Invoke(t.Context(), want("up"), nil)
	assert.Equal(t, graph.InDoubt, result.Status)
	assert.Empty(t, result.Compensated)
	assert.Contains(t, result.IfNotApplied, "the attempt is undone, in case it did part of its work, and up is not tried again")
}

func TestWhatARefusedAttemptLeftRunningDoesNotKeepTheNextFromBeingReconciled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pay := step("pay", func(ctx context.Context, _ goap.State) (goap.State, error) {
			if graph.CallFrom(ctx).Attempt == 1 {
				return nil, qos.NotApplied(leftRunningError{errBroken})
			}
			return nil, errBroken
		})
		pay.Qos, pay.Reconcile = qos.AtMostOnce, func(context.Context, goap.State) (goap.State, bool, error) { return nil, true, nil }
		_, err := build(t, graph.Config{}, pay).Invoke(t.Context(), want("pay"), nil)
		assert.NoError(t, err)
	})
}
