package sqlitestore_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/storetest"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "runs.db") }

func open(t testing.TB, path string) *sqlitestore.Store {
	store, err := sqlitestore.Open(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}

var (
	done  = goals.GoalSpec{Conditions: goap.Conditions{"done": true}}
	named = graph.RunOptions{ID: "r"}
)

// once returns a graph with one FireOnce action.
func once(t testing.TB, store graph.Store, execute func(context.Context) error) *graph.Graph {
	g, err := graph.New([]goap.ActionSpec{{
		Name: "pay", Effects: goap.Effects{"done": true}, Qos: qos.FireOnce,
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) { return nil, execute(ctx) },
	}}, graph.Config{Store: store})
	require.NoError(t, err)
	return g
}

func never(t *testing.T) func(context.Context) error {
	return func(context.Context) error { t.Error("the action was called"); return nil }
}

func TestTheStoreKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) graph.Store { return open(t, tempPath(t)) })
}

func TestTheIntentIsOnDiskBeforeTheActionStartsAndOnlyALiveDriverHoldsTheRun(t *testing.T) {
	path := tempPath(t)
	first, second := open(t, path), once(t, open(t, path), never(t))
	result, err := once(t, first, func(ctx context.Context) error {
		_, err := second.Resume(ctx, "r")
		assert.ErrorIs(t, err, graph.ErrLeased)
		return first.Close()
	}).Invoke(t.Context(), done, nil, named)
	assert.ErrorContains(t, err, "could not be recorded")
	assert.Equal(t, graph.Paused, result.Status)

	result, _ = second.Resume(t.Context(), "r")
	assert.Equal(t, graph.InDoubt, result.Status)
}

func TestADriverWhoseLeaseWasTakenIsFencedOff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a locked file cannot be removed")
	}
	path := tempPath(t)
	second := once(t, open(t, path), never(t))
	_, err := once(t, open(t, path), func(ctx context.Context) error {
		assert.NoError(t, os.RemoveAll(path+"-owners"))
		result, _ := second.Resume(ctx, "r")
		assert.Equal(t, graph.InDoubt, result.Status)
		return nil
	}).Invoke(t.Context(), done, nil, named)
	assert.ErrorIs(t, err, graph.ErrLeaseLost)
}

func TestACancelFromAnotherStoreCutsAnAttemptShort(t *testing.T) {
	path := tempPath(t)
	other := once(t, open(t, path), never(t))
	result, _ := once(t, open(t, path), func(ctx context.Context) error {
		_, err := other.Cancel(t.Context(), "r")
		assert.NoError(t, err)
		<-ctx.Done()
		return ctx.Err()
	}).Invoke(t.Context(), done, nil, named)
	assert.Equal(t, graph.InDoubt, result.Status)
	result, _ = other.Resolve(t.Context(), "r", graph.Resolution{})
	assert.Equal(t, graph.Cancelled, result.Status)
}

func TestSeveralMayCreateOneFileAtOnceWhateverItsName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "100% #1 %41 ü.db")
	if runtime.GOOS != "windows" {
		path += "?mode=memory"
	}
	var openers sync.WaitGroup
	for range 8 {
		openers.Go(func() {
			store, err := sqlitestore.Open(t.Context(), path)
			if assert.NoError(t, err) {
				assert.NoError(t, store.Close())
			}
		})
	}
	openers.Wait()
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Positive(t, info.Size())
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestASagaIsRolledBackAfterARestart(t *testing.T) {
	path, ctx := tempPath(t), t.Context()
	var undos []saga.Undo
	reopen := func(store *sqlitestore.Store) (*saga.Log, *sqlitestore.Saga) {
		storage, err := store.OpenSaga(ctx, "trip")
		require.NoError(t, err)
		log, err := saga.New(ctx, saga.Config{
			Store: storage, Pairs: []saga.Pair{{Action: "book", Undo: "cancel"}},
			Undo: func(_ context.Context, undo saga.Undo) error { undos = append(undos, undo); return nil },
		})
		require.NoError(t, err)
		return log, storage
	}

	first, second := open(t, path), open(t, path)
	log, _ := reopen(first)
	_, err := log.Do(ctx, saga.Call{Action: "book"}, func(context.Context, saga.Step) (any, error) { return map[string]int64{"id": 1<<60 + 1}, nil })
	require.NoError(t, err)
	_, err = log.Record(ctx, saga.Call{Action: "book"})
	require.NoError(t, err)
	_, err = second.OpenSaga(ctx, "trip")
	assert.ErrorIs(t, err, graph.ErrLeased)
	require.NoError(t, first.Close())

	names, err := second.Sagas(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"trip"}, names)
	log, storage := reopen(second)
	report, _ := log.Rollback(ctx)
	require.Len(t, undos, 1)
	assert.EqualValues(t, "1152921504606846977", undos[0].Args["id"])
	assert.Equal(t, saga.InDoubt, report.InDoubt[0].Status)

	require.NoError(t, storage.Delete(ctx))
	log, _ = reopen(second)
	assert.Empty(t, log.Snapshot())
}
