package temporalrun_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
	"go.temporal.io/sdk/client"
)

func TestAWorkerThatStopsLetsItsAttemptFinishAndTheNextReplansWithOtherActions(t *testing.T) {
	pay, began, release := held(step("pay"))
	pay.Qos = qos.FireOnce
	s := newSite(t)
	stop := s.serve([]goap.ActionSpec{pay, step("ship", "pay")}, graph.Config{}, temporalrun.WorkerOptions{})
	id := s.start(want("ship"))
	<-began
	time.AfterFunc(time.Second, release) // by when the worker has begun to stop
	stop()

	courier := step("courier", "pay")
	courier.Effects["ship"] = true
	run := s.settled(s.with(pay, courier).Resume(t.Context(), id))
	assert.Equal(t, graph.GoalAchieved, run.Status)
	assert.Equal(t, []string{"pay", "courier"}, actionsOf(run))
	assert.Zero(t, run.Replans)
}

func TestAnAttemptThatOutlastsTheDrainIsInDoubt(t *testing.T) {
	pay, began, _ := held(step("pay"))
	pay.Qos = qos.FireOnce
	s := newSite(t)
	stop := s.serve([]goap.ActionSpec{pay}, graph.Config{}, temporalrun.WorkerOptions{Drain: time.Millisecond})
	id := s.start(want("pay"))
	<-began
	stop()

	run := s.settled(s.with(pay).Resume(t.Context(), id))
	assert.Equal(t, graph.InDoubt, run.Status)
	assert.Contains(t, run.Reason, "the worker is stopping")
	assert.Empty(t, began)
}

func TestASuspendedRunGoesOnUnderAPolicyThatWouldHaveStoppedItEarlier(t *testing.T) {
	actions := []goap.ActionSpec{step("build"), needingApproval(step("ship", "build"))}
	s := newSite(t)
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{})
	id := s.invoke(want("ship"), nil).ID
	stop()

	noBuilds := policy.Func(func(p policy.Progress) (string, bool) { return "no builds", p.Next.Action == "build" })
	s.serve(actions, graph.Config{Policy: noBuilds}, temporalrun.WorkerOptions{})
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Approve(t.Context(), id, nil)).Status)
}

func TestARunInTheMiddleOfARemovedActionWaitsForAWorkerThatHasIt(t *testing.T) {
	render := step("render")
	render.Qos, render.TaskQueue = qos.FireOnce, "gpu"
	s := newSite(t)
	stop := s.serve([]goap.ActionSpec{render}, graph.Config{}, temporalrun.WorkerOptions{})
	id := s.start(want("render"))
	eventually(t, func() bool { return len(eventsOf[event.AttemptStarted](s, id)) > 0 })
	stop()

	stop = s.serve([]goap.ActionSpec{step("other")}, graph.Config{}, temporalrun.WorkerOptions{})
	s.serve([]goap.ActionSpec{render}, graph.Config{}, temporalrun.WorkerOptions{Serve: []string{"gpu"}})
	eventually(t, func() bool { return strings.Contains(s.history(id, "").String(), "which is no longer defined") })
	stop()

	run := s.settled(s.with(render).Resume(t.Context(), id))
	assert.Equal(t, graph.GoalAchieved, run.Status)
	assert.Len(t, run.Attempts, 1)
}

func TestAWorkerOfOtherActionsLeavesARunAlone(t *testing.T) {
	book, began, release := held(undoable(step("book")))
	actions := []goap.ActionSpec{book, step("pay", "book")}
	s := newSite(t)
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{})
	id := s.start(want("pay"))
	<-began
	s.settled(s.Pause(t.Context(), id))
	release()
	eventually(t, func() bool { return s.settled(s.Load(t.Context(), id)).Status == graph.Paused })
	stop()

	stop = s.serve([]goap.ActionSpec{step("other")}, graph.Config{}, temporalrun.WorkerOptions{})
	_, err := s.Resume(t.Context(), id)
	require.ErrorContains(t, err, "none of its actions")
	stop()
	assert.Equal(t, graph.GoalAchieved, s.settled(s.with(actions...).Resume(t.Context(), id)).Status)
}

func TestAJournalThatAWorkerCannotReadWaitsForAnother(t *testing.T) {
	s := newSite(t).with(step("mail"))
	_, err := s.temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: s.queue, TaskQueue: s.queue},
		temporalrun.WorkflowType, map[string][]byte{"packed": []byte("a later format")})
	require.NoError(t, err)
	eventually(t, func() bool { return strings.Contains(s.history(s.queue, "").String(), "holds no journal") })
	assert.NoError(t, s.temporal.SignalWorkflow(t.Context(), s.queue, "", "pause", nil), "the workflow has ended")
}

func TestAWorkerWithoutTheActionSaysThatNothingHappened(t *testing.T) {
	render, other := step("render"), step("other")
	render.Qos, render.TaskQueue, other.TaskQueue = qos.FireOnce, "gpu", "gpu"
	s := newSite(t).with(render)
	s.serve([]goap.ActionSpec{other}, graph.Config{}, temporalrun.WorkerOptions{Serve: []string{"gpu"}})

	run := s.invoke(want("render"), nil)
	require.Len(t, run.Attempts, 1)
	assert.Equal(t, event.OutcomeNotApplied, run.Attempts[0].Outcome)
	assert.Equal(t, graph.ActionFailed, run.Status)
}

func TestASensorThatAStoppingWorkerCutShortIsReadByTheNext(t *testing.T) {
	reading := make(chan struct{})
	stuck := func(ctx context.Context, _ goap.State) (goap.State, error) {
		close(reading)
		<-ctx.Done()
		return nil, qos.Permanent(errors.New("cut short"))
	}
	s := newSite(t)
	stop := s.serve([]goap.ActionSpec{step("mail")}, graph.Config{Sensors: []graph.Sensor{stuck}}, temporalrun.WorkerOptions{Drain: time.Millisecond})
	id := s.start(want("mail"))
	<-reading
	stop()

	assert.Equal(t, graph.GoalAchieved, s.settled(s.with(step("mail")).Resume(t.Context(), id)).Status)
	assert.Empty(t, eventsOf[event.Sensed](s, id))
}
