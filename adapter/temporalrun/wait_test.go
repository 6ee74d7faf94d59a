package temporalrun_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/cases"
)

// awaiting returns an action that waits for the event of its name, and gives that key.
func awaiting(name string, timeout time.Duration, needs ...string) goap.ActionSpec {
	action := step(name, needs...)
	action.Execute, action.Await = nil, goap.Await{Event: name, Timeout: timeout}
	return action
}

// instead returns a dearer way to a key.
func instead(key string) goap.ActionSpec {
	action := step("no_" + key)
	action.Effects, action.Cost = goap.Effects{key: true}, 9
	return action
}

func wantAll(keys ...string) goals.GoalSpec {
	goal := goals.GoalSpec{Conditions: goap.Conditions{}}
	for _, key := range keys {
		goal.Conditions[key] = true
	}
	return goal
}

// story returns the attempts of a run with their outcomes.
func story(r *graph.Result) string {
	var attempts []string
	for _, a := range r.Attempts {
		attempts = append(attempts, a.Action+":"+string(a.Outcome))
	}
	return strings.Join(attempts, " ")
}

func (s *site) signal(id, name string) *graph.Result {
	return s.settled(s.Signal(s.tb.Context(), id, graph.Event{Name: name}))
}

func TestTheScriptsComeOutAsOnEveryOtherDriver(t *testing.T) {
	skipIfShort(t)
	server.Address(t)
	t.Parallel()
	cases.CheckScripts(t, func(t *testing.T, actions []goap.ActionSpec, cfg graph.Config) cases.EventDriver {
		s := newSite(t)
		s.serve(actions, cfg, temporalrun.WorkerOptions{})
		return s
	})
}

func TestAnEventIsRefusedWithItsReason(t *testing.T) {
	s := newSite(t).with(awaiting("paid", 0))
	ctx, id := t.Context(), s.invoke(want("paid"), nil).ID
	refusal := func(id string, e graph.Event) error {
		result, err := s.Signal(ctx, id, e)
		assert.Nil(t, result)
		return err
	}
	assert.ErrorIs(t, refusal("x", graph.Event{Name: "paid"}), graph.ErrNotFound)
	assert.ErrorIs(t, refusal(id, graph.Event{Name: "payd"}), graph.ErrUnknownEvent)
	assert.ErrorContains(t, refusal(id, graph.Event{Name: "payd"}), `did you mean "paid"`)
	assert.ErrorIs(t, refusal(id, graph.Event{Name: "paid", Values: goap.State{"a": strings.Repeat("x", 5<<20)}}), graph.ErrEventTooLarge)
	for _, unfit := range []any{nil, "paid", 7, map[string]any{"name": "payd"}} {
		require.NoError(t, s.temporal.SignalWorkflow(ctx, id, "", "event", unfit))
	}

	paid := graph.Event{Name: "paid", ID: "last"}
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Signal(ctx, id, paid)).Status)
	assert.Len(t, eventsOf[event.Received](s, id), 1)
	assert.ErrorIs(t, refusal(id, graph.Event{Name: "paid"}), graph.ErrWrongStatus)
	assert.ErrorIs(t, s.Post(ctx, id, graph.Event{Name: "paid"}), graph.ErrWrongStatus)
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Signal(ctx, id, paid)).Status, "a sender must be able to stop repeating it")
}

func TestARunKeepsOnlySoManyEvents(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	journal := []event.Entry{{Run: s.queue, Seq: 1, Event: event.Created{Goal: want("paid").Stages()}}}
	for i := range 1000 {
		journal = append(journal, event.Entry{Run: s.queue, Seq: i + 2, Event: event.Received{Name: "other", ID: fmt.Sprint(i), Idle: true}})
	}
	require.NoError(t, s.BeginWith(t.Context(), journal))
	s.with(awaiting("paid", 0), awaiting("other", 0)).settled(s.Resume(t.Context(), s.queue))

	_, err := s.Signal(t.Context(), s.queue, graph.Event{Name: "other"})
	assert.ErrorIs(t, err, graph.ErrTooManyEvents)
	assert.Equal(t, graph.GoalAchieved, s.signal(s.queue, "paid").Status)
}

func TestWhileNoWorkerIsUpEventsAreStoredAndMeetTheirWaitsByTheClock(t *testing.T) {
	skipIfShort(t)
	const timeout = 4 * time.Second
	var actions []goap.ActionSpec
	for _, name := range []string{"a", "b", "c", "d"} {
		actions = append(actions, awaiting(name, timeout), instead(name))
	}
	s := newSite(t)
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{})
	ctx, run := t.Context(), s.invoke(wantAll("a", "b", "c", "d"), nil)
	stop()

	require.NoError(t, s.Post(ctx, run.ID, graph.Event{Name: "a"}))
	require.NoError(t, s.temporal.SignalWorkflow(ctx, run.ID, "", "event", map[string]any{"name": "b", "values": map[string]int{"n": 1}}))
	require.NoError(t, s.Post(ctx, run.ID, graph.Event{Name: "c"}))
	require.Positive(t, time.Until(run.Waits[0].Until), "the test was too slow")
	time.Sleep(time.Until(run.Waits[3].Until) + time.Second)
	require.NoError(t, s.Post(ctx, run.ID, graph.Event{Name: "d"}))

	run = s.settled(s.with(actions...).Wait(ctx, run.ID))
	assert.Equal(t, "a:succeeded b:succeeded c:succeeded d:failed no_d:succeeded", story(run))
	assert.Equal(t, 1, run.State["n"])
}

func TestMoreEventsAndWaitsThanAWorkflowTaskHoldsAreTakenInTurn(t *testing.T) {
	skipIfShort(t)
	var actions []goap.ActionSpec
	var keys []string
	for i := range 7 {
		nap := step(fmt.Sprint("nap", i))
		nap.Execute, nap.Sleep = nil, time.Millisecond
		actions, keys = append(actions, nap), append(keys, nap.Name)
	}
	s := newSite(t)
	ctx := t.Context()
	run, err := s.Start(ctx, wantAll(keys...), goap.State{"scan": strings.Repeat("x", 700<<10)})
	require.NoError(t, err)
	flooded := s.start(want("page"))
	for range 18 {
		require.NoError(t, s.Post(ctx, flooded, graph.Event{Name: "page", Values: goap.State{"text": strings.Repeat("x", 250<<10)}}))
	}

	s.with(append(actions, awaiting("page", 0))...)
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Wait(ctx, run.ID)).Status)
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Wait(ctx, flooded)).Status)
	assert.Len(t, eventsOf[event.Received](s, flooded), 18)
}

func TestEachEventCountsOnceThroughContinuingAsNewAndAChangeOfWorker(t *testing.T) {
	skipIfShort(t)
	const votes = 24
	vote := goap.ActionSpec{Name: "vote", Effects: goap.Effects{"votes": goap.Add(1)}, Await: goap.Await{Event: "vote"}}
	actions := []goap.ActionSpec{vote, awaiting("closed", 0)}
	actions[1].Preconditions["votes"] = votes
	s := newSite(t)
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{LostAfter: 2 * time.Second})
	ctx, id := t.Context(), s.invoke(want("closed"), nil).ID

	concurrently(3, 2*votes, func(i int) {
		e := graph.Event{Name: "vote", ID: fmt.Sprint(i / 2)}
		if i == votes {
			stop()
			s.with(actions...)
		}
		if i%4 < 2 {
			assert.NoError(t, s.Post(ctx, id, e))
		} else {
			_, err := s.Signal(ctx, id, e)
			assert.NoError(t, err)
		}
	})
	s.signal(id, "closed")
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Wait(ctx, id)).Status)
	assert.Len(t, eventsOf[event.Received](s, id), votes+1)
	assert.True(t, s.continuedAsNew(id))
}

func TestAnEventOrItsTimeoutWins(t *testing.T) {
	skipIfShort(t)
	s := newSite(t).with(awaiting("paid", time.Second), instead("paid"))
	concurrently(6, 6, func(i int) {
		run := s.invoke(want("paid"), nil)
		until := run.Waits[0].Until
		time.Sleep(time.Until(until) + time.Duration(i-4)*25*time.Millisecond)
		acknowledged, _ := s.Signal(t.Context(), run.ID, graph.Event{Name: "paid"})

		expected := "paid:failed no_paid:succeeded"
		received := eventsOf[event.Received](s, run.ID)
		assert.Equal(t, acknowledged != nil, len(received) == 1)
		if len(received) == 1 && received[0].At.Before(until) {
			expected = "paid:succeeded"
		}
		assert.Equal(t, expected, story(s.settled(s.Wait(t.Context(), run.ID))))
	})
}

func TestAnEventEndsNoPauseAndWaitLeavesTheRunWaiting(t *testing.T) {
	s := newSite(t).with(awaiting("paid", 0))
	id := s.invoke(want("paid"), nil).ID
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	assert.Equal(t, graph.Waiting, s.settled(s.Wait(ctx, id)).Status)

	s.settled(s.Pause(t.Context(), id))
	eventually(t, func() bool { return s.settled(s.Load(t.Context(), id)).Status == graph.Paused })
	assert.Equal(t, graph.Paused, s.signal(id, "paid").Status)
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Wait(t.Context(), id)).Status)
}

func TestAnAnswerIsNotLateForAnEventOrAPoll(t *testing.T) {
	var green atomic.Bool
	polling, proceed := make(chan struct{}), make(chan struct{})
	var polls atomic.Int64
	build := step("build")
	build.Until = goap.Polling{Every: time.Second, For: time.Minute}
	build.Execute = func(context.Context, goap.State) (goap.State, error) {
		if polls.Add(1) == 2 {
			close(polling)
			<-proceed
		}
		return nil, map[bool]error{false: errors.New("not yet")}[green.Load()]
	}
	ship := needingApproval(step("ship"))
	ship.Execute = func(context.Context, goap.State) (goap.State, error) { green.Store(true); return nil, nil }
	s := newSite(t).with(build, ship, awaiting("other", 0))
	id := s.invoke(wantAll("build", "ship"), nil).ID

	overtake := sync.OnceFunc(func() {
		s.signal(id, "other")
		<-polling
		time.AfterFunc(500*time.Millisecond, func() { close(proceed) })
	})
	slow := s.troubled("UpdateWorkflowExecution", func(context.Context) error { overtake(); return nil })
	assert.Equal(t, graph.GoalAchieved, s.settled(slow.Approve(t.Context(), id, nil)).Status)
}
