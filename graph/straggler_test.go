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

func TestAFailureThatLeftWorkRunningIsNotReconciled(t *testing.T) {
	pay := step("pay", failWith(leftRunningError{errBroken}))
	pay.Qos, pay.Reconcile = qos.AtMostOnce, func(context.Context, goap.State) (goap.State, bool, error) { return nil, false, nil }
	result, _ := build(t, graph.Config{}, pay).Invoke(t.Context(), want("pay"), nil)
	assert.Equal(t, graph.InDoubt, result.Status)
	assert.Len(t, result.Attempts, 1)
}
