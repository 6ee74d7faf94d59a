package temporalrun_test

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// sub returns an action whose child's goal is the key of the last of its actions.
func sub(name string, actions ...goap.ActionSpec) goap.ActionSpec {
	action := step(name)
	action.Execute = nil
	return graph.WithSubgoal(action, graph.Subgoal{Actions: actions, Goal: want(actions[len(actions)-1].Name)})
}

func broken(name string, needs ...string) goap.ActionSpec {
	action := step(name, needs...)
	action.Qos = qos.FireOnce
	action.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, errors.New("no") }
	return action
}

// A book is a ledger outside the run.
type book struct {
	mu    sync.Mutex
	lines []string
}

func (b *book) note(line string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lines = append(b.lines, line)
	return nil
}

func (b *book) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Join(b.lines, " ")
}

// step returns an unsafe action that is written down, as is its undo.
func (b *book) step(name string, needs ...string) goap.ActionSpec {
	action := step(name, needs...)
	action.Qos = qos.FireOnce
	action.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, b.note(name) }
	action.Compensate = func(context.Context, goap.State) error { return b.note("-" + name) }
	return action
}

// childOf returns the id of a run's first child.
func (s *site) childOf(id string) string {
	return s.settled(s.Load(s.tb.Context(), id)).Attempts[0].Child
}

func TestAChildCanBeReadAndListedButNotSteered(t *testing.T) {
	s := newSite(t)
	pay := graph.WithSubgoal(goap.ActionSpec{Name: "pay", Effects: goap.Effects{"pay": true}},
		graph.Subgoal{Name: s.queue, Actions: []goap.ActionSpec{needingApproval(step("charge"))}, Goal: want("charge")})
	ctx, id := t.Context(), s.with(pay).invoke(want("pay"), nil).ID
	child := s.settled(s.Load(ctx, s.childOf(id)))
	assert.Equal(t, []any{graph.AwaitingApproval, &event.Parent{Run: id, Root: id, Path: []string{"pay"}}}, []any{child.Status, child.Parent})

	for _, steer := range []func(context.Context, string) (*graph.Result, error){
		s.Resume, s.Wait, s.Pause, s.Cancel, s.Rollback,
		func(ctx context.Context, id string) (*graph.Result, error) { return s.Approve(ctx, id, nil) },
		func(ctx context.Context, id string) (*graph.Result, error) {
			return s.Signal(ctx, id, graph.Event{Name: "e"})
		},
	} {
		_, err := steer(ctx, child.ID)
		assert.ErrorContains(t, err, "is a sub-goal of run")
	}
	listedAs := func(status graph.Status) bool {
		runs, err := s.List(ctx, graph.Filter{Name: s.queue, Children: true, Statuses: []graph.Status{status}})
		return assert.NoError(t, err) && len(runs) == 1 && runs[0].Root == id
	}
	eventually(t, func() bool { return listedAs(graph.AwaitingApproval) })
	s.settled(s.Approve(ctx, id, nil))
	eventually(t, func() bool { return listedAs(graph.GoalAchieved) })
	runs, err := s.List(ctx, graph.Filter{Name: s.queue})
	require.NoError(t, err)
	assert.Empty(t, runs)
}

func TestListenersAreToldEachEntryOfAChildOnce(t *testing.T) {
	var atWorker, atClient book
	into := func(b *book) []graph.Listener {
		return []graph.Listener{func(_ context.Context, entry event.Entry) {
			if entry.Parent != nil && len(entry.Parent.Path) == 2 {
				_ = b.note(entry.Event.Kind()) // it never fails
			}
		}}
	}
	s := newSite(t)
	s.Client = temporalrun.NewClient(s.temporal, temporalrun.ClientOptions{TaskQueue: s.queue, Listeners: into(&atClient)})
	s.serve([]goap.ActionSpec{sub("order", sub("pay", awaiting("paid", 0)))}, graph.Config{Listeners: into(&atWorker)}, temporalrun.WorkerOptions{})
	id := s.signal(s.invoke(want("order"), nil).ID, "paid").ID

	journal, err := s.Journal(t.Context(), s.childOf(s.childOf(id)))
	require.NoError(t, err)
	var kinds []string
	for _, entry := range journal {
		kinds = append(kinds, entry.Event.Kind())
	}
	assert.Equal(t, strings.Join(kinds, " "), atWorker.String())
	assert.Equal(t, strings.Join(kinds, " "), atClient.String())
}

func TestPauseAndCancelReachAGrandchildAtWork(t *testing.T) {
	var b book
	slow, slowBegan, release := held(step("slow", "hold"))
	never, neverBegan, _ := held(step("never", "charge"))
	never.ReadOnly = true
	s := newSite(t).with(sub("order", sub("pay", b.step("hold"), slow, b.step("charge", "slow"), never)))
	ctx, id := t.Context(), s.start(want("order"))

	<-slowBegan
	s.settled(s.Pause(ctx, id))
	grandchild := s.childOf(s.childOf(id))
	eventually(t, func() bool { return strings.Contains(s.history(grandchild, "").String(), "SIGNALED") })
	release()
	eventually(t, func() bool { return s.settled(s.Load(ctx, id)).Status == graph.Paused })
	assert.Equal(t, "hold", b.String())

	go func() { _, _ = s.Resume(ctx, id) }() // the cancel gives the result
	<-neverBegan
	assert.Equal(t, graph.Cancelled, s.settled(s.Cancel(ctx, id)).Status)
	assert.Equal(t, "hold charge -charge -hold", b.String())
}

func TestAChildOutlivesItsWorker(t *testing.T) {
	var b book
	charge, began, _ := held(b.step("charge", "hold"))
	actions := []goap.ActionSpec{sub("pay", b.step("hold"), charge, b.step("mail", "charge"))}
	s := newSite(t)
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{Drain: time.Millisecond})
	id := s.start(want("pay"))
	<-began
	stop()

	run := s.settled(s.with(actions...).Resume(t.Context(), id))
	assert.Equal(t, []any{graph.InDoubt, "pay/charge"}, []any{run.Status, run.Action})
	assert.Equal(t, graph.GoalAchieved, s.settled(s.Resolve(t.Context(), id, graph.Resolution{Applied: true})).Status)
	assert.Equal(t, "hold mail", b.String())
}

func TestAFamilyOutlastsContinuingAsNewAndTheLossOfItsChildsHistory(t *testing.T) {
	skipIfShort(t)
	var b book
	long := chain("part", 20)
	for i := range long {
		long[i].Compensate, long[i].Uses = nil, goap.Resources{"usd": 1}
	}
	pay := sub("pay", append(long, b.step("hold", "part"), awaiting("paid", 0, "hold"), b.step("charge", "paid"))...)
	work := chain("work", 20)
	for i := range work {
		work[i].Compensate = nil
	}
	s := newSite(t)
	s.Client = temporalrun.NewClient(s.temporal, temporalrun.ClientOptions{TaskQueue: s.queue, ManualRollback: true})
	ctx, run := t.Context(), s.with(append(work, pay, broken("ship", "pay", "work"))...).invoke(want("ship"), nil)
	child := s.childOf(run.ID)
	require.Equal(t, graph.Waiting, run.Status)
	require.True(t, s.continuedAsNew(child))
	require.True(t, s.continuedAsNew(run.ID))

	run = s.signal(run.ID, "paid")
	assert.Equal(t, []any{graph.ActionFailed, goap.Resources{"usd": 20}, "hold charge"}, []any{run.Status, run.Spend, b.String()})
	_, err := s.temporal.WorkflowService().DeleteWorkflowExecution(ctx, &workflowservice.DeleteWorkflowExecutionRequest{
		Namespace: "default", WorkflowExecution: &common.WorkflowExecution{WorkflowId: child},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"pay"}, s.settled(s.Rollback(ctx, run.ID)).Compensated)
	assert.Equal(t, "hold charge -charge -hold", b.String())
}

func TestAChildThatSleepsIsParkedAndTakesEvents(t *testing.T) {
	skipIfShort(t)
	nap := step("nap")
	nap.Execute, nap.Sleep = nil, 2*time.Second
	s := newSite(t).with(sub("pay", nap, awaiting("paid", 0), step("end", "nap", "paid")), step("work"))
	id := s.start(wantAll("pay", "work"))
	eventually(t, func() bool { return len(eventsOf[event.Completed](s, id)) > 0 })
	s.signal(id, "paid")
	assert.Equal(t, "pay:succeeded work:succeeded", story(s.settled(s.Wait(t.Context(), id))))
	assert.NotEmpty(t, eventsOf[event.Parked](s, s.childOf(id)))
}

func TestAChildsActionRunsOnTheQueueThatItNames(t *testing.T) {
	var b book
	train := step("train")
	train.TaskQueue = "gpu"
	s := newSite(t).with(sub("model", train))
	train.Execute = b.step("train").Execute
	s.serve([]goap.ActionSpec{sub("model", train)}, graph.Config{}, temporalrun.WorkerOptions{Serve: []string{"gpu"}})
	assert.Equal(t, graph.GoalAchieved, s.invoke(want("model"), nil).Status)
	assert.Equal(t, "train", b.String())
}

func TestAChildWhoseWorkflowIsTerminatedPutsItsParentInDoubt(t *testing.T) {
	charge, began, _ := held(step("charge"))
	s := newSite(t).with(sub("pay", charge))
	id := s.start(want("pay"))
	<-began
	require.NoError(t, s.temporal.TerminateWorkflow(t.Context(), s.childOf(id), "", "by an operator"))
	eventually(t, func() bool { return s.settled(s.Load(t.Context(), id)).Status == graph.InDoubt })
	assert.Contains(t, s.settled(s.Load(t.Context(), id)).Reason, "its workflow was stopped")
	assert.Empty(t, began)
}

func TestAChildThatCannotBeMadeHasDoneNothing(t *testing.T) {
	skipIfShort(t)
	pay := graph.WithSubgoal(goap.ActionSpec{Name: "pay", Effects: goap.Effects{"pay": true}}, graph.Subgoal{
		Actions: []goap.ActionSpec{step("charge")}, Goal: want("charge"),
		State: func(context.Context, goap.State) (goap.State, error) {
			return goap.State{"scan": strings.Repeat("x", 3<<20)}, nil
		},
	})
	s := newSite(t).with(pay, instead("pay"))
	run := s.invoke(want("pay"), nil)
	assert.Equal(t, "pay:not_applied no_pay:succeeded", story(run))
	assert.Contains(t, run.Attempts[0].Error, "the state is too large")
	_, err := s.Load(t.Context(), run.Attempts[0].Child)
	assert.ErrorIs(t, err, graph.ErrNotFound)
}

func TestAChildThatIsTooLargeToBeHandedBackIsRolledBackOrCannotBeUndone(t *testing.T) {
	skipIfShort(t)
	var b book
	noisy := append(chain("scan", 4), b.step("hold", "scan"))
	for i := range 4 {
		noisy[i].Compensate = nil
		noisy[i].Execute = func(context.Context, goap.State) (goap.State, error) {
			noise := make([]byte, 40<<10)
			_, err := rand.Read(noise)
			return goap.State{"noise": noise}, err
		}
	}
	s := newSite(t)
	waits, ends := sub("waits", append(slices.Clip(noisy), awaiting("paid", 0, "hold"))...), sub("ends", noisy...)
	s.serve([]goap.ActionSpec{waits, ends, broken("ship", "ends")}, graph.Config{Parallel: 16}, temporalrun.WorkerOptions{})

	run := s.invoke(want("waits"), nil)
	assert.Equal(t, []any{graph.ActionFailed, "hold -hold"}, []any{run.Status, b.String()})
	assert.Contains(t, run.Reason, "too large to be handed back")

	run = s.invoke(want("ship"), nil)
	require.True(t, run.NeedsAttention)
	assert.Contains(t, run.UndoFailed[0].Error, "its journal was too large to be kept")
}

func TestAStateThatIsTooLargeEndsARunWithWaitsAndChildren(t *testing.T) {
	skipIfShort(t)
	s := newSite(t)
	actions := []goap.ActionSpec{sub("pay", needingApproval(step("charge"))), awaiting("paid", 0)}
	stop := s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{})
	id := s.invoke(wantAll("pay", "paid"), goap.State{"scan": strings.Repeat("x", 200<<10)}).ID
	stop()
	s.serve(actions, graph.Config{Parallel: 15}, temporalrun.WorkerOptions{})
	run := s.signal(id, "paid")
	assert.Equal(t, graph.Terminated, run.Status)
	assert.Equal(t, graph.Cancelled, s.settled(s.Load(t.Context(), run.Attempts[len(run.Attempts)-1].Child)).Status)
}

func TestAnEventThatCameInTimeMeetsTheWaitOfAChildThatIsWokenLate(t *testing.T) {
	skipIfShort(t)
	nap := step("nap")
	nap.Execute, nap.Sleep = nil, time.Second
	pay := sub("pay", nap, awaiting("paid", 3*time.Second), step("end", "nap", "paid"))
	s := newSite(t)
	var heldUp atomic.Bool
	// The worker that wakes the child for its sleep is held up until the event has come, and its time has passed.
	holdUp := func(_ context.Context, entry event.Entry) {
		if _, woken := entry.Event.(event.Woken); woken && entry.Parent == nil && !heldUp.Swap(true) {
			assert.NoError(t, s.Post(t.Context(), entry.Run, graph.Event{Name: "paid"}))
			time.Sleep(2500 * time.Millisecond)
		}
	}
	s.serve([]goap.ActionSpec{pay}, graph.Config{Listeners: []graph.Listener{holdUp}}, temporalrun.WorkerOptions{})
	run := s.settled(s.Wait(t.Context(), s.start(want("pay"))))
	received, opened := eventsOf[event.Received](s, run.ID)[0], eventsOf[event.Awaiting](s, run.ID)[0]
	assert.Equal(t, received.At.Before(opened.Child.Waits[1].Until), run.Status == graph.GoalAchieved, run.Reason)
}
