package temporalrun_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

func needingApproval(action goap.ActionSpec) goap.ActionSpec {
	action.RequireApproval = true
	return action
}

func TestAStepWaitsForItsApproval(t *testing.T) {
	s := newSite(t).with(undoable(step("build")), needingApproval(step("ship", "build")))

	run := s.settled(s.Invoke(t.Context(), want("ship"), nil, graph.RunOptions{Name: s.queue}))
	require.Equal(t, graph.AwaitingApproval, run.Status)
	info, err := s.Status(t.Context(), run.ID)
	require.NoError(t, err)
	assert.Equal(t, graph.AwaitingApproval, info.Status)
	eventually(t, func() bool {
		runs, err := s.List(t.Context(), graph.Filter{Name: s.queue, Statuses: []graph.Status{graph.AwaitingApproval}})
		return assert.NoError(t, err) && len(runs) == 1 && assert.Equal(t, info, runs[0])
	})

	_, err = s.Resolve(t.Context(), run.ID, graph.Resolution{})
	require.ErrorIs(t, err, graph.ErrWrongStatus)
	run = s.settled(s.Approve(t.Context(), run.ID, goap.State{"ticket": 42}))
	assert.Equal(t, goap.State{"build": true, "ship": true, "ticket": 42}, run.State)
	_, err = s.Approve(t.Context(), run.ID, nil)
	require.ErrorIs(t, err, graph.ErrWrongStatus)

	denied := s.settled(s.Deny(t.Context(), s.invoke(want("ship"), nil).ID, "not on a Friday"))
	assert.Equal(t, graph.ActionFailed, denied.Status)
	assert.Contains(t, denied.Reason, "not on a Friday")
	assert.Equal(t, []string{"build"}, denied.Compensated)
}

func TestAnAnswerThatIsOvertakenDoesNotSettleTheNextQuestion(t *testing.T) {
	s := newSite(t).with(needingApproval(step("build")), needingApproval(step("ship", "build")))
	id := s.invoke(want("ship"), nil).ID
	slow := s.troubled("UpdateWorkflowExecution", func(context.Context) error {
		s.settled(s.Approve(t.Context(), id, nil))
		return nil
	})

	_, err := slow.Approve(t.Context(), id, nil)
	require.ErrorIs(t, err, graph.ErrWrongStatus)
	assert.Equal(t, []string{"build"}, actionsOf(s.settled(s.Load(t.Context(), id))))
}

func TestTwoAnswersThatWaitForAWorkerSettleOnlyOneDoubt(t *testing.T) {
	actions := []goap.ActionSpec{step("left"), step("right"), step("join", "left", "right")}
	for i := range 2 {
		actions[i].Qos = qos.FireOnce
		actions[i].Execute = func(context.Context, goap.State) (goap.State, error) { return nil, qos.Unknown(errors.New("cut off")) }
	}
	s := newSite(t)
	stop := s.serve(actions, graph.Config{Parallel: 2}, temporalrun.WorkerOptions{})
	id := s.invoke(want("join"), nil).ID
	stop()

	var sent, answered sync.WaitGroup
	sent.Add(2)
	for range 2 {
		sending := sync.OnceFunc(sent.Done)
		person := s.troubled("UpdateWorkflowExecution", func(context.Context) error { sending(); return nil })
		answered.Go(func() { _, _ = person.Resolve(t.Context(), id, graph.Resolution{Applied: true}) })
	}
	sent.Wait()
	s.serve(actions, graph.Config{Parallel: 2}, temporalrun.WorkerOptions{})
	answered.Wait()
	assert.Len(t, eventsOf[event.Resolved](s, id), 1)
}

func TestPauseLetsTheAttemptReturnAndStepTakesOneMore(t *testing.T) {
	first, began, release := held(step("first"))
	s := newSite(t).with(first, step("second", "first"), step("third", "second"))
	id := s.start(want("third"))
	<-began

	s.settled(s.Pause(t.Context(), id))
	release()
	eventually(t, func() bool { return s.settled(s.Load(t.Context(), id)).Status == graph.Paused })
	assert.Equal(t, []string{"first"}, actionsOf(s.settled(s.Pause(t.Context(), id))))
	assert.Equal(t, []string{"first", "second"}, actionsOf(s.settled(s.Step(t.Context(), id))))
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Resume(t.Context(), id)).Status)
}

func TestASubmittedRunWaitsToBeResumed(t *testing.T) {
	s := newSite(t).with(step("mail"))
	run := s.settled(s.Submit(t.Context(), want("mail"), nil))
	info, err := s.Status(t.Context(), run.ID)
	require.NoError(t, err)
	assert.Equal(t, graph.Pending, info.Status)
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Resume(t.Context(), run.ID)).Status)
}

func TestCancelCutsTheAttemptShortAndRollsBack(t *testing.T) {
	slow, began, _ := held(step("slow", "book"))
	s := newSite(t).with(undoable(step("book")), slow)
	id := s.start(want("slow"))
	<-began

	run := s.settled(s.Cancel(t.Context(), id))
	assert.Equal(t, graph.Cancelled, run.Status)
	assert.Equal(t, event.OutcomeUnknown, run.Attempts[1].Outcome)
	assert.Equal(t, []string{"book"}, run.Compensated)
	assert.True(t, temporal.IsCanceledError(s.temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil)))
}

func TestCancelEndsAWait(t *testing.T) {
	busy := step("busy", "book")
	busy.Qos = qos.ActionQos{MaxAttempts: 2, BackoffInitial: time.Hour}
	busy.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, qos.NotApplied(errors.New("busy")) }
	s := newSite(t).with(undoable(step("book")), busy)
	id := s.start(want("busy"))
	eventually(t, func() bool { return len(eventsOf[event.Waiting](s, id)) > 0 })

	assert.Equal(t, []string{"book"}, s.settled(s.Cancel(t.Context(), id)).Compensated)
}

func TestRetryEndsAWait(t *testing.T) {
	busy := step("busy")
	busy.Qos = qos.ActionQos{MaxAttempts: 2, BackoffInitial: time.Hour}
	busy.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		if graph.CallFrom(ctx).Attempt == 1 {
			return nil, qos.NotApplied(errors.New("busy"))
		}
		return nil, nil
	}
	s := newSite(t).with(busy)
	id := s.start(want("busy"))
	eventually(t, func() bool { return len(eventsOf[event.Waiting](s, id)) > 0 })

	assert.Equal(t, graph.GoalAchieved, s.settled(s.Retry(t.Context(), id)).Status)
	_, err := s.Retry(t.Context(), id)
	assert.ErrorIs(t, err, graph.ErrWrongStatus)
}

func TestAnAttemptThatNoWorkerTookLeavesNoDoubtWhenCancelled(t *testing.T) {
	pay := step("pay")
	pay.Qos, pay.TaskQueue = qos.FireOnce, "unserved"
	s := newSite(t).with(pay)
	id := s.start(want("pay"))
	eventually(t, func() bool { return len(eventsOf[event.AttemptStarted](s, id)) > 0 })

	run := s.settled(s.Cancel(t.Context(), id))
	assert.Equal(t, graph.Cancelled, run.Status)
	assert.Empty(t, run.Attempts)
}

func TestARunCanBeCancelledWhileNoWorkerIsUp(t *testing.T) {
	s := newSite(t)
	id := s.start(want("mail"))
	require.NoError(t, s.temporal.CancelWorkflow(t.Context(), id, ""))

	run := s.settled(s.with(step("mail")).Resume(t.Context(), id))
	assert.Equal(t, graph.Cancelled, run.Status)
	assert.Empty(t, run.Attempts)
}

func TestADoubtOutlastsACancelUntilItIsResolved(t *testing.T) {
	pay, began, _ := held(undoable(step("pay")))
	pay.Qos, pay.Effects["receipt"] = qos.FireOnce, goap.Produced()
	s := newSite(t).with(pay)
	id := s.start(want("pay"))
	<-began
	require.Equal(t, graph.InDoubt, s.settled(s.Cancel(t.Context(), id)).Status)
	require.Equal(t, graph.InDoubt, s.settled(s.Cancel(t.Context(), id)).Status)

	_, err := s.Resolve(t.Context(), id, graph.Resolution{Applied: true})
	require.ErrorContains(t, err, `no value for "receipt"`)
	run := s.settled(s.Resolve(t.Context(), id, graph.Resolution{Applied: true, Output: goap.State{"receipt": "r1"}}))
	assert.Equal(t, graph.Cancelled, run.Status)
	assert.Equal(t, []string{"pay"}, run.Compensated)
}

func TestAFinishedRunCanBeRolledBackByHand(t *testing.T) {
	broken := step("broken", "book")
	broken.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, qos.Permanent(errors.New("no")) }
	s := newSite(t).with(undoable(step("book")), broken)
	s.Client = temporalrun.NewClient(s.temporal, temporalrun.ClientOptions{TaskQueue: s.queue, ManualRollback: true})
	run := s.invoke(want("broken"), nil)
	require.Equal(t, []string{"book"}, run.Kept)

	run = s.settled(temporalrun.NewClient(s.temporal, temporalrun.ClientOptions{}).Rollback(t.Context(), run.ID))
	assert.Equal(t, graph.ActionFailed, run.Status)
	assert.Equal(t, []string{"book"}, run.Compensated)
	assert.Equal(t, []string{"book", "broken"}, actionsOf(run))
}

func TestARunOutlivesItsClientsContext(t *testing.T) {
	slow, began, release := held(step("slow"))
	s := newSite(t).with(slow)
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		<-began
		leave()
	}()
	_, err := s.Invoke(ctx, want("slow"), nil, graph.RunOptions{ID: s.queue})
	require.ErrorIs(t, err, context.Canceled)

	release()
	assert.Len(t, s.settled(s.Resume(t.Context(), s.queue)).Attempts, 1)
}

func TestAWorkflowThatWasTerminatedIsReportedAndNotWaitedFor(t *testing.T) {
	s := newSite(t)
	id := s.start(want("mail"))
	require.NoError(t, s.temporal.TerminateWorkflow(t.Context(), id, "", "by an operator"))
	_, err := s.Resume(t.Context(), id)
	require.ErrorContains(t, err, "cannot go on, and was not rolled back")
}
