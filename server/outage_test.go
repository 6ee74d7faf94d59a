package server

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// ailing is a shared store whose leases can be slow to come, and whose events can be out of reach.
type ailing struct {
	distant
	slow atomic.Bool
}

func (a *ailing) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	if a.slow.Load() {
		time.Sleep(10 * time.Second)
		return nil, graph.ErrUnavailable
	}
	return a.distant.Acquire(ctx, id, notify)
}

func (a *ailing) Posted(ctx context.Context, id string) ([]event.Received, error) {
	if a.cutOff.Load() {
		return nil, graph.ErrUnavailable
	}
	return a.distant.Posted(ctx, id)
}

func TestARequestThatOnlyTheStoreHoldsUpIsToBeSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &ailing{distant: distant{EventStore: graph.NewMemoryStore().(graph.EventStore)}}
		gated := chain("gated", goap.ActionSpec{Name: "ship", RequireApproval: true}, goap.ActionSpec{Name: "pay"})
		gated.Actions[1].Execute, gated.Actions[1].Await = nil, goap.Await{Event: "paid"}
		s := start(t, Config{Store: store}, gated)
		id := s.add("gated")
		task := "POST /api/v1/tasks/" + id
		synctest.Wait()

		store.cutOff.Store(true)
		s.refuses(http.StatusServiceUnavailable, "cannot be reached", task+"/approve", "{}")
		store.cutOff.Store(false)

		store.slow.Store(true)
		go s.send(task+"/approve", "{}")
		synctest.Wait()
		s.refuses(http.StatusServiceUnavailable, "try again", task+"/cancel", "")
		store.slow.Store(false)
		time.Sleep(10 * time.Second)

		ofADeadReplica, err := store.Acquire(t.Context(), id, func(graph.Signal) {})
		require.NoError(t, err)
		s.refuses(http.StatusServiceUnavailable, "try again", task+"/approve", "{}")
		s.refuses(http.StatusConflict, "not in doubt", task+"/resolve", `{"applied": true}`)
		require.NoError(t, ofADeadReplica.Release(t.Context()))
		s.order(id, "approve", "{}")
	})
}
