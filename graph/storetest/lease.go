package storetest

import (
	"sync"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
)

func (s suite) exclusive() {
	var drivers sync.WaitGroup
	var winners atomic.Int32
	for range 10 {
		drivers.Go(func() {
			if _, err := s.store.Acquire(s.t.Context(), "r", ignore); err == nil {
				winners.Add(1)
			} else {
				assert.ErrorIs(s.t, err, graph.ErrLeased)
			}
		})
	}
	drivers.Wait()
	assert.EqualValues(s.t, 1, winners.Load())
}

func (s suite) fencing() {
	t, ctx := s.t, s.t.Context()
	old := s.acquire("r", ignore)
	require.NoError(t, old.Release(ctx))
	assert.ErrorIs(t, old.Append(ctx, entries("r", 1), info("r", graph.Running)), graph.ErrLeaseLost)

	current := s.acquire("r", ignore)
	assert.ErrorIs(t, old.Append(ctx, entries("r", 1), info("r", graph.Running)), graph.ErrLeaseLost)
	assert.NoError(t, old.Release(ctx))
	assert.NoError(t, current.Append(ctx, entries("r", 1), info("r", graph.Running)), "the old release must not end the new lease")
}

// drive takes the lease on a run, and returns the strongest signal that it has been told by the time that it lets go.
// Meanwhile it leaves a signal, unless that is 0, and gives the run a status.
func (s suite) drive(seq int, signal graph.Signal, status graph.Status) graph.Signal {
	t, ctx := s.t, s.t.Context()
	var told atomic.Uint32
	lease := s.acquire("r", func(signal graph.Signal) { told.Store(max(told.Load(), uint32(signal))) })
	require.NoError(t, lease.Append(ctx, entries("r", seq), info("r", status)))
	if signal != 0 {
		leased, err := s.store.Signal(ctx, "r", signal)
		require.NoError(t, err)
		assert.True(t, leased)
	}
	require.NoError(t, lease.Release(ctx))
	return graph.Signal(told.Load())
}

func (s suite) signals() {
	s.put(info("r", graph.Paused))
	leased, err := s.store.Signal(s.t.Context(), "r", graph.SignalCancel)
	require.NoError(s.t, err)
	assert.False(s.t, leased)
	assert.Zero(s.t, s.drive(2, 0, graph.Paused), "a signal to nobody is not kept")
	assert.Equal(s.t, graph.SignalPause, s.drive(3, graph.SignalPause, graph.Paused))
}

func (s suite) standingSignals() {
	s.drive(1, graph.SignalPause, graph.Running)
	assert.Equal(s.t, graph.SignalPause, s.drive(2, 0, graph.Paused))
	assert.Zero(s.t, s.drive(3, 0, graph.Running))

	s.drive(4, graph.SignalCancel, graph.InDoubt)
	assert.Equal(s.t, graph.SignalCancel, s.drive(5, graph.SignalPause, graph.Cancelled))
	assert.Zero(s.t, s.drive(6, 0, graph.Cancelled))
}
