package server

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// distant is a shared store whose changes cannot be read while it is cut off. Its cursors are times.
type distant struct {
	graph.EventStore
	cutOff atomic.Bool
	// longest is the longest stretch of changes that it was asked for.
	longest atomic.Int64
}

func (*distant) WatchDue(context.Context, func()) {}

func (*distant) Abandoned(context.Context) ([]graph.RunInfo, error) { return nil, nil }

func (d *distant) Changes(_ context.Context, cursor string) ([]event.Entry, string, error) {
	if d.cutOff.Load() {
		return nil, cursor, graph.ErrUnavailable
	}
	if since, err := time.Parse(time.RFC3339Nano, cursor); err == nil {
		d.longest.Store(max(d.longest.Load(), int64(time.Since(since))))
	}
	return nil, time.Now().Format(time.RFC3339Nano), nil
}

func TestAReplicaCatchesUpAfterAShortOutageAndResetsItsReadersAfterALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &distant{EventStore: graph.NewMemoryStore().(graph.EventStore)}
		s := start(t, Config{Store: store})
		require.NoError(t, s.Server.follow(t.Context()))
		s.readers.Add(1)
		at, _ := s.feed.Seek("")
		newsAfter := func(outage time.Duration) string {
			store.cutOff.Store(true)
			time.Sleep(outage)
			store.cutOff.Store(false)
			time.Sleep(time.Second)
			events, _, _ := s.feed.Read(at)
			return string(events)
		}

		assert.Empty(t, newsAfter(30*time.Second))
		assert.Contains(t, newsAfter(10*time.Minute), "reset")
		assert.InDelta(t, 30, time.Duration(store.longest.Load()).Seconds(), 1)
	})
}
