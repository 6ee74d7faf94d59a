package saga_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

type object = map[string]any

var errBroken = errors.New("broken")

// world is a log in which "book" is undone by "cancel", and the undos that it has called.
type world struct {
	*saga.Log
	t      *testing.T
	undos  []saga.Undo
	onUndo func(saga.Undo) error
}

func newWorld(t *testing.T, cfg saga.Config) *world {
	w := &world{t: t}
	if cfg.Pairs == nil {
		cfg.Pairs = []saga.Pair{{Action: "book", Undo: "cancel"}}
	}
	cfg.Undo = func(ctx context.Context, undo saga.Undo) error {
		if w.undos = append(w.undos, undo); w.onUndo != nil {
			return w.onUndo(undo)
		}
		return ctx.Err()
	}
	var err error
	w.Log, err = saga.New(t.Context(), cfg)
	require.NoError(t, err)
	return w
}

func (w *world) do(call saga.Call, result any) {
	_, err := w.Do(w.t.Context(), call, func(context.Context, saga.Step) (any, error) { return result, nil })
	require.NoError(w.t, err)
}

func (w *world) book(agent, id string, params object) {
	w.do(saga.Call{Agent: agent, Action: "book", Params: params}, object{"booking_id": id})
}

func ids(steps []saga.Step) (all []int) {
	for _, step := range steps {
		all = append(all, step.ID)
	}
	return all
}

func TestRollbackUndoesWhatHappenedOnceEvenAfterItsContextHasEnded(t *testing.T) {
	w := newWorld(t, saga.Config{})
	w.do(saga.Call{Action: "search"}, "three flights")
	w.book("", "FL-1", nil)
	w.book("", "HT-2", nil)
	_, err := w.Do(t.Context(), saga.Call{Action: "book"}, func(context.Context, saga.Step) (any, error) { return nil, errBroken })
	assert.Equal(t, errBroken, err)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := w.Rollback(ctx)
	require.NoError(t, err)
	assert.Equal(t, []int{3, 2}, ids(report.Undone))
	assert.Equal(t, []int{1}, ids(report.NoUndo))
	assert.Equal(t, object{"booking_id": "HT-2"}, w.undos[0].Args)

	report, err = w.Rollback(ctx)
	require.NoError(t, err)
	assert.Empty(t, report.Undone)
}

func TestDependenciesAreInferredFromValuesThatFlow(t *testing.T) {
	w := newWorld(t, saga.Config{})
	w.do(saga.Call{Action: "a", Params: object{"user_id": "U-100"}}, object{"id": 1, "user_id": "U-100", "status": "confirmed", "price": 2500})
	w.do(saga.Call{Action: "b"}, `{"order": {"orderId": 90001}}`)
	w.do(saga.Call{Action: "c"}, "Booked seat ZX81Q.")
	for _, c := range []struct {
		params object
		want   []int
	}{
		{object{"parent_id": "1"}, []int{1}},
		{object{"items": []any{object{"of": "90001"}}}, []int{2}},
		{object{"text": "Your code is ZX81Q, for order 90001."}, []int{2, 3}},
		{object{"quantity": 1, "user_id": "U-100", "status": "confirmed", "price": 2500}, nil},
	} {
		step, err := w.Record(t.Context(), saga.Call{Action: "d", Params: c.params})
		require.NoError(t, err)
		assert.Equal(t, c.want, step.DependsOn, c.params)
	}
}

func TestADeclaredDependencyOnALaterStepChangesTheOrder(t *testing.T) {
	w := newWorld(t, saga.Config{})
	w.book("", "A-01", nil)
	w.book("", "B-02", nil)
	require.NoError(t, w.Link(t.Context(), 1, 2))
	assert.ErrorContains(t, w.Link(t.Context(), 2, 1), "which depends on it")
	assert.ErrorContains(t, w.Link(t.Context(), 1, 9), "no step 9")
	report, err := w.Rollback(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2}, ids(report.Undone))
}

func TestAnUndoThatFailsKeepsItsDependenciesAndIsTriedAgainUnderItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, saga.Config{})
		w.book("", "HT-0", nil)
		w.book("", "FL-1", nil)
		w.book("", "SEAT-2", object{"flight": "FL-1"})
		w.onUndo = func(undo saga.Undo) error {
			if undo.Step.ID == 3 {
				return errBroken
			}
			return nil
		}
		report, err := w.Rollback(t.Context())
		assert.ErrorIs(t, err, saga.ErrIncomplete)
		assert.ErrorIs(t, err, errBroken)
		assert.Equal(t, [][]int{{1}, {3}, {2}}, [][]int{ids(report.Undone), ids(report.Failed), ids(report.Kept)})
		assert.Len(t, w.undos, 5+1)

		w.onUndo = nil
		report, err = w.Rollback(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []int{3, 2}, ids(report.Undone))
		assert.Equal(t, w.undos[0].Key, w.undos[6].Key)
	})
}

func TestWhatStaysKeepsWhatItDependsOn(t *testing.T) {
	seat := saga.Call{Agent: "b", Action: "book", Params: object{"flight": "FL-1"}}
	for name, stay := range map[string]func(*world){
		"another agent's step": func(w *world) { w.do(seat, object{"id": 2}) },
		"an irreversible step": func(w *world) {
			w.do(saga.Call{Agent: "a", Action: "mail", DependsOn: []int{1}, Irreversible: true}, nil)
		},
		"a step in flight": func(w *world) {
			_, _ = w.Record(t.Context(), saga.Call{Agent: "a", Action: "book", DependsOn: []int{1}})
		},
		"a step that comes during the rollback": func(w *world) {
			w.book("a", "CAR-3", nil)
			w.onUndo = func(saga.Undo) error { w.do(seat, object{"id": 2}); return nil }
		},
	} {
		w := newWorld(t, saga.Config{})
		w.book("a", "FL-1", nil)
		stay(w)
		report, err := w.Rollback(t.Context(), "a")
		assert.ErrorIs(t, err, saga.ErrIncomplete, name)
		assert.Equal(t, []int{1}, ids(report.Kept), name)
	}
}

func TestATimeoutLeavesAStepInDoubtUntilItIsSettled(t *testing.T) {
	w := newWorld(t, saga.Config{})
	_, _ = w.Do(t.Context(), saga.Call{Action: "book"}, func(context.Context, saga.Step) (any, error) { return nil, context.DeadlineExceeded })
	report, err := w.Rollback(t.Context())
	assert.ErrorIs(t, err, saga.ErrIncomplete)
	assert.Equal(t, []int{1}, ids(report.InDoubt))

	require.NoError(t, w.Complete(t.Context(), 1, object{"id": "FL-1"}))
	assert.ErrorContains(t, w.Fail(t.Context(), 1, errBroken), "already completed")
	report, err = w.Rollback(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{1}, ids(report.Undone))
}

func TestCommittedStepsStay(t *testing.T) {
	w := newWorld(t, saga.Config{})
	w.book("a", "FL-1", nil)
	w.book("b", "HT-2", nil)
	require.NoError(t, w.Commit(t.Context(), "a"))
	report, err := w.Rollback(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{2}, ids(report.Undone))
	assert.Equal(t, saga.Committed, w.Snapshot()[0].Status)
}

func TestAgentsShareALogAndEachStepIsUndoneOnce(t *testing.T) {
	w := newWorld(t, saga.Config{})
	var agents sync.WaitGroup
	for i := range 20 {
		agents.Go(func() {
			agent := fmt.Sprint("agent", i)
			for j := range 10 {
				w.book(agent, fmt.Sprintf("B-%d-%d", i, j), object{"after": fmt.Sprintf("B-%d-%d", i, j-1)})
			}
			report, err := w.Rollback(t.Context(), agent)
			assert.NoError(t, err)
			assert.Len(t, report.Undone, 10)
		})
	}
	agents.Wait()
	assert.Len(t, w.undos, 200)
}

type fullDisk struct{ saga.Store }

func (fullDisk) Load(context.Context) ([]saga.Step, error) { return nil, nil }
func (fullDisk) Save(context.Context, ...saga.Step) error  { return errBroken }

func TestNoCallIsMadeUnrecorded(t *testing.T) {
	never := func(context.Context, saga.Step) (any, error) { t.Error("it was called"); return nil, nil }
	_, err := newWorld(t, saga.Config{Store: fullDisk{}}).Do(t.Context(), saga.Call{Action: "book"}, never)
	assert.ErrorIs(t, err, errBroken)
	_, err = newWorld(t, saga.Config{}).Do(t.Context(), saga.Call{Action: "book", Params: object{"c": make(chan int)}}, never)
	assert.ErrorContains(t, err, "cannot be stored")
}

func TestEveryMistakeInAConfigIsReported(t *testing.T) {
	_, err := saga.New(t.Context(), saga.Config{Qos: qos.ActionQos{Jitter: 7}, Pairs: []saga.Pair{
		{Action: "a"}, {Action: "b", Undo: "c", Mutual: true}, {Action: "c", Undo: "d", Schema: map[string]string{"id": "output.id"}},
	}})
	for _, want := range []string{"jitter", "pair 1 needs", `"c" is undone by both "b" and "d"`, `"output.id" is not a path`, "no Config.Undo"} {
		assert.ErrorContains(t, err, want)
	}
}
