package temporalrun_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/cases"
	"github.com/goapher/goapher/internal/testing/temporaltest"
	"github.com/goapher/goapher/qos"
)

func TestTheCasesComeOutAsOnEveryOtherDriver(t *testing.T) {
	server.Address(t)
	cases.Check(t, func(t *testing.T, actions []goap.ActionSpec, cfg graph.Config) cases.Driver {
		s := newSite(t)
		s.serve(actions, cfg, temporalrun.WorkerOptions{})
		return s
	})
}

func TestAnErrorKeepsItsClassesOnItsWayToTheNextAttemptAndTheClient(t *testing.T) {
	const wait = 300 * time.Millisecond
	var seen atomic.Pointer[graph.Call]
	pay := step("pay")
	pay.Qos = qos.ActionQos{MaxAttempts: 5, BackoffInitial: time.Millisecond}
	pay.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		call := graph.CallFrom(ctx)
		if graph.Spend(ctx, "usd", 0.25); call.Attempt == 1 {
			return nil, qos.RetryAfter(errors.New("busy"), wait)
		}
		seen.Store(&call)
		return nil, qos.Abort(qos.Permanent(errors.New("stolen card")))
	}
	s := newSite(t).with(pay)

	result, err := s.Invoke(t.Context(), want("pay"), nil)
	require.ErrorContains(t, err, "pay aborted the run: stolen card")
	require.Len(t, result.Attempts, 2)
	assert.Equal(t, qos.Failure{NotApplied: true, RetryAfter: wait}, qos.Classify(seen.Load().LastError))
	assert.Equal(t, qos.Failure{Permanent: true, Abort: true}, qos.Classify(result.Attempts[1].Err))
	assert.GreaterOrEqual(t, result.Attempts[1].Started.Sub(result.Attempts[0].Started), wait)
	assert.Equal(t, goap.Resources{"usd": 0.5}, result.Spend)
}

func TestSensorsGuardsAndReconcileAreAsked(t *testing.T) {
	vetoed, send := step("vetoed"), step("send", "online")
	vetoed.Effects, send.Cost, send.Qos = send.Effects, 1, qos.ActionQos{MaxAttempts: 1, Timeout: time.Millisecond}
	send, _, _ = held(send)
	send.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { return goap.State{"id": 7}, true, nil }
	s := newSite(t)
	s.serve([]goap.ActionSpec{vetoed, send}, graph.Config{
		Sensors: []graph.Sensor{func(context.Context, goap.State) (goap.State, error) { return goap.State{"online": true}, nil }},
		Guards: []graph.Guard{func(_ context.Context, action string, _ goap.State) error {
			return map[string]error{"vetoed": errors.New("not today")}[action]
		}},
	}, temporalrun.WorkerOptions{})

	result := s.invoke(want("send"), nil)
	assert.Equal(t, goap.State{"online": true, "send": true, "id": 7}, result.State)
	assert.Equal(t, []string{"send"}, actionsOf(result))
	assert.Equal(t, 1, result.Replans)
}

func TestIndependentStepsRunAtOnce(t *testing.T) {
	left, leftBegan, releaseLeft := held(step("left"))
	right, rightBegan, releaseRight := held(step("right"))
	s := newSite(t)
	s.serve([]goap.ActionSpec{left, right, step("join", "left", "right")}, graph.Config{Parallel: 2}, temporalrun.WorkerOptions{})

	id := s.start(want("join"))
	<-leftBegan
	<-rightBegan
	releaseLeft()
	releaseRight()
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Resume(t.Context(), id)).Status)
}

func TestAnAttemptMayTakeLongerThanAWorkerMayBeSilent(t *testing.T) {
	const lostAfter = 5 * time.Second
	slow, began, release := held(step("slow"))
	slow.Qos = qos.FireOnce
	s := newSite(t)
	s.serve([]goap.ActionSpec{slow}, graph.Config{}, temporalrun.WorkerOptions{LostAfter: lostAfter})

	id := s.start(want("slow"))
	<-began
	time.AfterFunc(lostAfter+2*time.Second, release) // the server's clock cannot be faked
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Resume(t.Context(), id)).Status)
}

func TestAnActionThatNamesAQueueRunsOnlyOnItsWorkers(t *testing.T) {
	on := func(machine string) []goap.ActionSpec {
		actions := []goap.ActionSpec{step("fetch"), step("render", "fetch")}
		actions[1].TaskQueue = "gpu"
		for i, action := range actions {
			actions[i].Execute = func(context.Context, goap.State) (goap.State, error) {
				return goap.State{action.Name + "_on": machine}, nil
			}
		}
		return actions
	}
	s := newSite(t).with(on("plain")...)
	s.serve(on("gpu"), graph.Config{}, temporalrun.WorkerOptions{Serve: []string{"gpu"}})

	result := s.invoke(want("render"), nil)
	assert.Equal(t, goap.State{"fetch": true, "fetch_on": "plain", "render": true, "render_on": "gpu"}, result.State)
}

func TestAnIDIsRunOnlyOnce(t *testing.T) {
	s := newSite(t).with(step("mail"))
	opts := graph.RunOptions{ID: s.queue, Name: s.queue}
	first := s.settled(s.Invoke(t.Context(), want("mail"), nil, opts))
	assert.Equal(t, first, s.settled(s.Invoke(t.Context(), want("other"), nil, opts)))
	assert.Equal(t, first, s.settled(s.Start(t.Context(), want("other"), nil, opts)))
}

func TestTheClientsListenersAreToldTheWholeJournal(t *testing.T) {
	var byClient, byWorker []string
	note := func(kinds *[]string) []graph.Listener {
		return []graph.Listener{func(_ context.Context, entry event.Entry) { *kinds = append(*kinds, entry.Event.Kind()) }}
	}
	s := newSite(t)
	stop := s.serve([]goap.ActionSpec{step("mail")}, graph.Config{Listeners: note(&byWorker)}, temporalrun.WorkerOptions{})
	s.Client = temporalrun.NewClient(s.temporal, temporalrun.ClientOptions{TaskQueue: s.queue, Listeners: note(&byClient)})

	s.invoke(want("mail"), nil)
	stop()
	assert.Equal(t, []string{
		"created", "started", "planned", "attempt_started", "attempt_finished", "completed", "goal_reached", "ending", "finished",
	}, byClient)
	assert.Equal(t, byClient, byWorker)
}

func TestADataConverterHidesAllOfARunFromTheServer(t *testing.T) {
	codec := converter.NewCodecDataConverter(converter.GetDefaultDataConverter(),
		converter.NewZlibCodec(converter.ZlibCodecOptions{AlwaysEncode: true}))
	s, opts := newSite(t), temporaltest.Options(server.Address(t))
	opts.DataConverter = codec
	encoding, err := client.Dial(opts)
	require.NoError(t, err)
	t.Cleanup(encoding.Close)
	s.temporal, s.Client = encoding, temporalrun.NewClient(encoding, temporalrun.ClientOptions{TaskQueue: s.queue, DataConverter: codec})

	secret := strings.Repeat("confidential ", 100)
	pay := step("pay")
	pay.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, qos.Abort(errors.New(secret)) }
	run := s.with(pay).invoke(want("pay"), goap.State{"card": secret})
	assert.Equal(t, secret, run.State["card"])
	assert.Equal(t, -1, strings.Index(s.history(run.ID, "").String(), secret))
}

func TestBadInputIsRefusedBeforeAnythingStarts(t *testing.T) {
	s := newSite(t)
	_, err := s.Invoke(t.Context(), goals.GoalSpec{MaxReplans: -5}, nil)
	require.ErrorContains(t, err, "invalid goal")
	_, err = s.Invoke(t.Context(), want("x"), goap.State{"c": make(chan int)})
	require.ErrorContains(t, err, `the value of "c" cannot be stored`)
	_, err = s.Resume(t.Context(), "nobody")
	require.ErrorIs(t, err, graph.ErrNotFound)
	_, err = s.Status(t.Context(), "nobody")
	require.ErrorIs(t, err, graph.ErrNotFound)

	_, err = s.temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: s.queue, TaskQueue: s.queue}, "payroll")
	require.NoError(t, err)
	_, err = s.Cancel(t.Context(), s.queue)
	require.ErrorContains(t, err, `the id belongs to a workflow of type "payroll"`)
}

func TestNewWorkerReportsAllThatIsWrong(t *testing.T) {
	_, err := temporalrun.NewWorker(
		[]goap.ActionSpec{{Name: "idle", Effects: goap.Effects{"x": true}}},
		graph.Config{Store: graph.NewMemoryStore(), ManualRollback: true},
		temporalrun.WorkerOptions{Serve: []string{"gpu"}, Concurrency: -1, LostAfter: time.Millisecond, Drain: -1},
	)
	for _, problem := range []string{"nothing to run", "Config.Store", "ManualRollback", `queue "gpu"`, "concurrency", "lost after", "drain"} {
		assert.ErrorContains(t, err, problem)
	}
}
