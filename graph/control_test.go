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

var named = graph.RunOptions{ID: "r"}

func stored(t *testing.T, actions ...goap.ActionSpec) *graph.Graph {
	return build(t, graph.Config{Store: graph.NewMemoryStore()}, actions...)
}

func TestInvokingAnIDThatExistsContinuesThatRunOrReturnsItsResult(t *testing.T) {
	g := stored(t, step("a", succeed), step("b", succeed, "a"), step("c", succeed))
	result, err := g.Submit(t.Context(), want("b"), nil, named)
	require.NoError(t, err)
	assert.Equal(t, graph.Pending, result.Status)

	result, err = g.Step(t.Context(), "r")
	require.NoError(t, err)
	assert.Equal(t, graph.Paused, result.Status)
	assert.Equal(t, goap.State{"a": true}, result.State)

	for range 2 {
		result, err = g.Invoke(t.Context(), want("c"), nil, named)
		require.NoError(t, err)
		assert.Equal(t, goap.State{"a": true, "b": true}, result.State)
		assert.Len(t, result.Attempts, 2)
	}
}

func TestApprovalMayGiveValuesAndTypedKeysReadAfterAResume(t *testing.T) {
	type quote struct{ Cents int64 }
	const quoted, limit = goap.Key[quote]("quote"), goap.Key[int]("limit")
	a := step("a", func(_ context.Context, s goap.State) (goap.State, error) {
		quoted.Set(s, quote{1 << 60})
		return s, nil
	})
	b := step("b", func(_ context.Context, s goap.State) (goap.State, error) {
		assert.Equal(t, quote{1 << 60}, quoted.Get(s))
		assert.Equal(t, 5, limit.Get(s))
		return nil, nil
	}, "a")
	b.RequireApproval = true
	g := stored(t, a, b)

	result, _ := g.Invoke(t.Context(), want("b"), nil, named)
	assert.Equal(t, graph.AwaitingApproval, result.Status)
	assert.Equal(t, "b", result.Action)
	result, _ = g.Resume(t.Context(), "r")
	assert.Equal(t, graph.AwaitingApproval, result.Status, "resuming is not approving")
	_, err := g.Resolve(t.Context(), "r", graph.Resolution{})
	assert.ErrorIs(t, err, graph.ErrWrongStatus)

	_, err = g.Approve(t.Context(), "r", goap.State{"limit": 5})
	assert.NoError(t, err)

	result, _ = g.Invoke(t.Context(), want("b"), nil)
	result, _ = g.Deny(t.Context(), result.ID, "too dear")
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Contains(t, result.Reason, "too dear")
}

func TestADoubtIsResolvedEitherWayAndACancelWaitsForIt(t *testing.T) {
	a := step("a", func(context.Context, goap.State) (goap.State, error) { return nil, qos.Unknown(errBroken) })
	a.Qos, a.Compensate, a.Effects["id"] = qos.FireOnce, undo, goap.Produced()
	g := stored(t, a, step("b", succeed, "a"))
	doubted := func() string {
		result, _ := g.Invoke(t.Context(), want("b"), nil)
		require.Equal(t, graph.InDoubt, result.Status)
		return result.ID
	}
	applied := graph.Resolution{Applied: true, Output: goap.State{"id": 7}}

	id := doubted()
	_, err := g.Resolve(t.Context(), id, graph.Resolution{Applied: true})
	assert.ErrorContains(t, err, `no value for "id"`)
	result, err := g.Resolve(t.Context(), id, applied)
	require.NoError(t, err)
	assert.Equal(t, goap.State{"a": true, "id": 7, "b": true}, result.State)

	result, _ = g.Resolve(t.Context(), doubted(), graph.Resolution{})
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Len(t, result.Attempts, 1)

	result, err = g.Cancel(t.Context(), doubted())
	require.NoError(t, err)
	assert.Equal(t, graph.InDoubt, result.Status)
	result, _ = g.Resolve(t.Context(), result.ID, applied)
	assert.Equal(t, graph.Cancelled, result.Status)
	assert.Equal(t, []string{"a"}, result.Compensated)
}

func TestPauseAndCancelReachARunThatIsBeingDriven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := step("a", func(context.Context, goap.State) (goap.State, error) { time.Sleep(time.Minute); return nil, nil })
		a.Compensate = undo
		g := stored(t, a, step("b", hang, "a"))
		results := make(chan *graph.Result)
		drive := func() {
			go func() {
				result, _ := g.Invoke(t.Context(), want("b"), nil, named)
				results <- result
			}()
			synctest.Wait()
		}

		drive()
		_, err := g.Resume(t.Context(), "r")
		assert.ErrorIs(t, err, graph.ErrLeased)
		_, err = g.Pause(t.Context(), "r")
		require.NoError(t, err)
		result := <-results
		assert.Equal(t, graph.Paused, result.Status)
		assert.Equal(t, goap.State{"a": true}, result.State, "the attempt in flight finishes")

		drive()
		_, err = g.Cancel(t.Context(), "r")
		require.NoError(t, err)
		result = <-results
		assert.Equal(t, graph.Cancelled, result.Status)
		assert.Equal(t, []string{"a"}, result.Compensated)
	})
}

func TestRollbackByHandUndoesWhatWasLeftAndTriesAgainWhatFailed(t *testing.T) {
	refusal := qos.Permanent(errBroken)
	a, b, c := step("a", succeed), step("b", succeed, "a"), step("c", fail, "b")
	a.Compensate, b.Compensate, c.Qos = undo, func(context.Context, goap.State) error { return refusal }, qos.FireOnce
	g := build(t, graph.Config{Store: graph.NewMemoryStore(), ManualRollback: true}, a, b, c)
	result, _ := g.Invoke(t.Context(), want("c"), nil, named)
	assert.Equal(t, []string{"b", "a"}, result.Kept)

	result, err := g.Rollback(t.Context(), "r")
	require.NoError(t, err)
	assert.Equal(t, "b", result.UndoFailed[0].Action)
	assert.Equal(t, []string{"a"}, result.Kept)

	refusal = nil
	result, err = g.Rollback(t.Context(), "r")
	require.NoError(t, err)
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Equal(t, []string{"b", "a"}, result.Compensated)
	assert.Empty(t, result.UndoFailed)
	assert.Empty(t, result.Kept)
}

func TestARunNoticesChangedDefinitions(t *testing.T) {
	cfg := graph.Config{Store: graph.NewMemoryStore()}
	before := build(t, cfg, step("a", succeed), step("b", succeed, "a"))
	halfway := func() string {
		result, err := before.Submit(t.Context(), want("b"), nil)
		require.NoError(t, err)
		_, err = before.Step(t.Context(), result.ID)
		require.NoError(t, err)
		return result.ID
	}

	result, err := build(t, cfg, step("check", succeed), step("b", succeed, "a", "check")).Resume(t.Context(), halfway())
	require.NoError(t, err)
	assert.Equal(t, goap.State{"a": true, "check": true, "b": true}, result.State)
	assert.Zero(t, result.Replans)

	result, _ = build(t, cfg, step("b", succeed, "check")).Resume(t.Context(), halfway())
	assert.Equal(t, graph.NoPlan, result.Status)
	assert.Contains(t, result.Reason, "check")

	a := step("a", func(context.Context, goap.State) (goap.State, error) { return nil, qos.Unknown(errBroken) })
	a.Qos = qos.FireOnce
	result, _ = build(t, cfg, a).Invoke(t.Context(), want("a"), nil)
	_, err = build(t, cfg, step("z", succeed)).Resume(t.Context(), result.ID)
	assert.ErrorContains(t, err, `action "a", which is no longer defined`)
}

func TestAnotherGraphsRunIsLeftAsItIs(t *testing.T) {
	cfg := graph.Config{Store: graph.NewMemoryStore()}
	ship := step("ship", succeed, "pay")
	ship.RequireApproval = true
	orders, mail := build(t, cfg, step("pay", succeed), ship), build(t, cfg, step("mail", succeed))
	result, _ := orders.Invoke(t.Context(), want("ship"), nil)

	_, err := mail.Resume(t.Context(), result.ID)
	assert.ErrorContains(t, err, `none of its actions, such as "pay", is defined`)
	_, err = mail.Approve(t.Context(), result.ID, nil)
	assert.ErrorContains(t, err, "none of its actions")
	_, err = mail.Invoke(t.Context(), want("mail"), nil, graph.RunOptions{ID: result.ID})
	assert.ErrorContains(t, err, "none of its actions")

	_, err = orders.Approve(t.Context(), result.ID, nil)
	require.NoError(t, err)
	_, err = orders.Cancel(t.Context(), result.ID)
	assert.ErrorContains(t, err, "has ended, as goal_achieved")
}

func TestAStateThatCannotBeStoredIsNamed(t *testing.T) {
	a := step("a", func(context.Context, goap.State) (goap.State, error) { return goap.State{"done": make(chan int)}, nil })
	g := stored(t, a)
	_, err := g.Invoke(t.Context(), want("a"), goap.State{"hook": func() {}})
	assert.ErrorContains(t, err, `"hook" cannot be stored`)
	_, err = g.Invoke(t.Context(), want("a"), nil)
	assert.ErrorContains(t, err, `"done" cannot be stored`)
}

func TestControlNeedsAStoreAndARun(t *testing.T) {
	_, err := build(t, graph.Config{}, step("a", succeed)).Resume(t.Context(), "r")
	assert.ErrorIs(t, err, graph.ErrNoStore)
	_, err = stored(t, step("a", succeed)).Cancel(t.Context(), "r")
	assert.ErrorIs(t, err, graph.ErrNotFound)
}
