package server

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

// scanInterval is the longest that a server goes without looking for the tasks that are due.
const scanInterval = 30 * time.Second

func TestShutdownDrainsAndTheNextServerGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{Workers: 1}, slow(), stubborn())
		waiting, working, queued, paused := s.add("stubborn"), s.add("slow"), s.add("slow"), s.add("slow")
		s.order(paused, "pause", "")
		synctest.Wait()
		stopped := make(chan error)
		go func() { stopped <- s.Shutdown(t.Context()) }()
		synctest.Wait()
		s.refuses(http.StatusServiceUnavailable, "stopping", submitRoute, `{"domain": "slow"}`)
		s.refuses(http.StatusServiceUnavailable, "stopping", "GET /health", "")
		require.NoError(t, <-stopped)
		assert.Equal(t, map[string]view.Progress{"a": view.Completed, "b": view.Pending}, progress(s.status(working)))

		s = start(t, Config{Store: s.cfg.Store}, slow(), stubborn())
		pass(time.Minute)
		assert.Equal(t, 2, s.status(working).Attempts)
		assert.Equal(t, graph.GoalAchieved, s.status(queued).Status)
		assert.Len(t, s.status(waiting).Subtasks[1].Attempts, 2)
		assert.Equal(t, view.Summary{Completed: 2, InProgress: 1, Suspended: 1, Total: 4}, s.counts())
	})
}

func TestAnUnsafeAttemptThatOutlastsTheDrainIsInDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, slow())
		id := s.add("slow")
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, s.Shutdown(ctx), context.DeadlineExceeded)

		s = start(t, Config{Store: s.cfg.Store}, slow())
		pass(time.Minute)
		assert.Equal(t, graph.InDoubt, s.status(id).Status)
		assert.Equal(t, 1, s.status(id).Attempts)
	})
}

func TestAPauseOfATaskThatADrainLeftHoldsForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, stubborn())
		id := s.add("stubborn")
		synctest.Wait()
		require.NoError(t, s.Shutdown(t.Context()))
		start(t, Config{Store: s.cfg.Store, Manual: true}, stubborn()).order(id, "pause", "")

		s = start(t, Config{Store: s.cfg.Store}, stubborn())
		pass(2 * time.Minute)
		assert.Equal(t, graph.Paused, s.status(id).Status)
	})
}

func TestAServerTakesUpWhatAnotherLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old := start(t, Config{}, slow())
		id := old.add("slow")
		synctest.Wait()
		s := start(t, Config{Store: old.cfg.Store}, slow())
		require.NoError(t, old.Shutdown(t.Context()))
		pass(scanInterval)
		assert.Equal(t, graph.GoalAchieved, s.status(id).Status)
		assert.Equal(t, 2, s.status(id).Attempts)
	})
}

func TestRunsOfOtherProgramsAndOtherFilesAreShownButNotBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		elsewhere, d := quick(), quick()
		elsewhere.Source = "other/quick.yaml"
		other := start(t, Config{Manual: true}, elsewhere)
		foreign := other.add("quick")
		g, err := graph.New(d.Actions, graph.Config{Store: other.cfg.Store})
		require.NoError(t, err)
		_, err = g.Submit(t.Context(), d.Goal, nil, graph.RunOptions{ID: "by/hand", Name: d.Name})
		require.NoError(t, err)

		s := start(t, Config{Store: other.cfg.Store}, d)
		pass(2 * scanInterval)
		assert.Equal(t, view.Summary{Pending: 2, Total: 2}, s.counts())
		assert.Contains(t, s.status(foreign).ReadOnly, "other/quick.yaml")
		s.refuses(http.StatusConflict, "has not loaded", "POST /api/v1/tasks/"+foreign+"/resume", "")
		assert.Equal(t, graph.GoalAchieved, s.order("by%2Fhand", "resume", "").Status)
	})
}

// fullStore refuses to write while full is set.
type fullStore struct {
	graph.Store
	full atomic.Bool
}

type fullLease struct {
	graph.Lease
	store *fullStore
}

func (s *fullStore) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	lease, err := s.Store.Acquire(ctx, id, notify)
	return fullLease{lease, s}, err
}

func (l fullLease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	if l.store.full.Load() {
		return errors.New("the disk is full")
	}
	return l.Lease.Append(ctx, entries, info)
}

func TestAFullDiskIsReportedAndTasksGoOnOnceThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		store := &fullStore{Store: openStore(t)}
		s := start(t, Config{Store: store, Logger: slog.New(slog.NewTextHandler(&log, nil))}, stubborn(), shop())
		id, doubted := s.add("stubborn"), s.add("shop")
		synctest.Wait()

		store.full.Store(true)
		s.refuses(http.StatusInternalServerError, "log", submitRoute, `{"domain": "shop"}`)
		s.refuses(http.StatusInternalServerError, "log", "POST /api/v1/tasks/"+doubted+"/resolve", `{"applied": false}`)
		pass(70 * time.Second)
		assert.Contains(t, log.String(), `"a run cannot go on" run=`+id)
		assert.Contains(t, log.String(), "the disk is full")

		store.full.Store(false)
		pass(scanInterval)
		assert.Len(t, s.status(id).Subtasks[1].Attempts, 2)
	})
}
