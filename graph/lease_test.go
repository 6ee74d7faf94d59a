package graph_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// remote is a shared store that can lose touch with its holders. As no other driver takes their runs, they may still append.
type remote struct {
	graph.EventStore
	// appending, if set, may fail an append.
	appending func(graph.RunInfo, []event.Entry) error

	mu      sync.Mutex
	holders []func(graph.Signal)
}

func newRemote() *remote { return &remote{EventStore: graph.NewMemoryStore().(graph.EventStore)} }

func (*remote) Durable() bool                                      { return true }
func (*remote) WatchDue(context.Context, func())                   {}
func (*remote) Abandoned(context.Context) ([]graph.RunInfo, error) { return nil, nil }

func (*remote) Changes(context.Context, string) ([]event.Entry, string, error) {
	return nil, "", errors.ErrUnsupported
}

func (r *remote) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	lease, err := r.EventStore.Acquire(ctx, id, notify)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holders = append(r.holders, notify)
	return remoteLease{lease, r}, err
}

func (r *remote) loseTouch() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, notify := range r.holders {
		notify(graph.SignalLost)
	}
	r.holders = nil
}

type remoteLease struct {
	graph.Lease
	store *remote
}

func (l remoteLease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	if l.store.appending != nil {
		if err := l.store.appending(info, entries); err != nil {
			return err
		}
	}
	return l.Lease.Append(ctx, entries, info)
}

// whenFirstStoring has the store call do as it is given the first event of a type.
func whenFirstStoring[T event.Event](r *remote, do func() error) {
	done := false
	r.appending = func(_ graph.RunInfo, entries []event.Entry) error {
		if done || !slices.ContainsFunc(entries, func(e event.Entry) bool { _, is := e.Event.(T); return is }) {
			return nil
		}
		done = true
		return do()
	}
}

func TestAnUnsafeAttemptIsNotBegunUnderALeaseThatMayHavePassed(t *testing.T) {
	store, calls := newRemote(), 0
	whenFirstStoring[event.AttemptStarted](store, func() error { store.loseTouch(); return nil })
	pay := step("pay", func(context.Context, goap.State) (goap.State, error) { calls++; return nil, nil })
	pay.Qos = qos.FireOnce
	g := build(t, graph.Config{Store: store}, pay)

	result, _ := g.Invoke(t.Context(), want("pay"), nil)
	assert.Equal(t, graph.Paused, result.Status)
	assert.Contains(t, result.Reason, "lost touch with the store")
	assert.Zero(t, calls)
	synctest.Test(t, func(t *testing.T) {
		hire(t, g, graph.WorkerOptions{})
		assert.Equal(t, graph.GoalAchieved, load(t, store, result.ID).Status, "a worker carries it on unasked")
	})
	assert.Equal(t, 1, calls)
}

func TestAnUndoThatTheLossOfTheLeaseCutsShortHasNotFailed(t *testing.T) {
	for name, nest := range map[string]func(goap.ActionSpec) goap.ActionSpec{
		"of the run": func(a goap.ActionSpec) goap.ActionSpec { return a },
		"of a child": func(a goap.ActionSpec) goap.ActionSpec { return sub(a.Name, a) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store, undos := newRemote(), 0
				book, fly := step("book", succeed), step("fly", fail, "book")
				fly.Qos, book.Compensate = qos.FireOnce, func(ctx context.Context, _ goap.State) error {
					if undos++; undos == 1 {
						store.loseTouch()
					}
					return ctx.Err()
				}
				hire(t, build(t, graph.Config{Store: store}, nest(book), fly), graph.WorkerOptions{}).start("r", "fly")
				time.Sleep(2 * time.Second)
				synctest.Wait()

				result := load(t, store, "r")
				assert.Equal(t, graph.ActionFailed, result.Status, result.Reason)
				assert.Equal(t, []string{"book"}, result.Compensated)
				assert.False(t, result.NeedsAttention)
				assert.Equal(t, 2, undos)
			})
		})
	}
}

func TestARunWhoseChildCannotBeStoredForNowNeedsNoPerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, refusals := newRemote(), 3
		store.appending = func(info graph.RunInfo, _ []event.Entry) error {
			if info.Root == "" || refusals == 0 {
				return nil
			}
			refusals--
			return graph.ErrUnavailable
		}
		hire(t, build(t, graph.Config{Store: store}, sub("trip", step("book", succeed))), graph.WorkerOptions{}).start("r", "trip")
		time.Sleep(5 * time.Second)
		synctest.Wait()
		assert.Equal(t, graph.GoalAchieved, load(t, store, "r").Status)
		assert.Zero(t, refusals)
	})
}

func TestWaitOutlastsItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newRemote()
		g := build(t, graph.Config{Store: store}, awaiting("paid", time.Hour))
		result, _ := g.Invoke(t.Context(), want("paid"), nil)
		go func() {
			synctest.Wait()
			store.loseTouch()
			synctest.Wait()
			assert.Equal(t, graph.Waiting, load(t, store, result.ID).Status)
			assert.NoError(t, store.Post(t.Context(), result.ID, event.Received{Name: "paid", ID: "1", At: time.Now()}))
		}()
		_, err := g.Wait(t.Context(), result.ID)
		require.NoError(t, err)
	})
}
