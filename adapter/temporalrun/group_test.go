package temporalrun_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// grouped serves actions on two workers, with settings for a group that has the name of the site's queue.
func (s *site) grouped(q qos.GroupQos, actions ...goap.ActionSpec) {
	actions[0].Group = s.queue
	for range 2 {
		s.serve(actions, graph.Config{Groups: map[string]qos.GroupQos{s.queue: q}}, temporalrun.WorkerOptions{})
	}
}

func TestAGroupsLimitsHoldAcrossWorkers(t *testing.T) {
	skipIfShort(t)
	s, pay := newSite(t), step("pay")
	var mu sync.Mutex
	var calls []time.Time
	var active, peak int
	pay.Execute = func(context.Context, goap.State) (goap.State, error) {
		mu.Lock()
		calls, active, peak = append(calls, time.Now()), active+1, max(peak, active+1)
		mu.Unlock()
		time.Sleep(200 * time.Millisecond)
		mu.Lock()
		defer mu.Unlock()
		active--
		return nil, nil
	}
	s.grouped(qos.GroupQos{Rate: qos.Rate{Calls: 4, Per: 3 * time.Second}, Concurrency: 2}, pay)

	var runs sync.WaitGroup
	for range 10 {
		runs.Go(func() {
			_, err := s.Invoke(t.Context(), want("pay"), nil)
			assert.NoError(t, err)
		})
	}
	runs.Wait()
	require.Len(t, calls, 10)
	assert.LessOrEqual(t, peak, 2)
	for i := 4; i < len(calls); i++ {
		assert.Greater(t, calls[i].Sub(calls[i-4]), 2500*time.Millisecond)
	}
}

func TestRunsGoRoundABreakerThatAnotherOpened(t *testing.T) {
	s, cards, bank := newSite(t), step("pay"), step("pay")
	var calls atomic.Int32
	cards.Name, cards.Qos, cards.Execute = "cards", qos.ActionQos{MaxAttempts: 9, Idempotent: true, BackoffInitial: time.Millisecond},
		func(context.Context, goap.State) (goap.State, error) {
			if calls.Add(1) <= 2 {
				return nil, errors.New("down")
			}
			return nil, nil
		}
	bank.Name, bank.Cost = "bank", 5
	s.grouped(qos.GroupQos{Breaker: qos.Breaker{Failures: 2, Cooldown: time.Hour}}, cards, bank)

	first, second := s.invoke(want("pay"), nil), s.invoke(want("pay"), nil)
	assert.Equal(t, []int{3, 0, 1}, []int{len(first.Attempts), first.Replans, len(second.Attempts)})
	assert.EqualValues(t, 2, calls.Load())

	wrapped := struct{ qos.GroupStore }{s.Groups()}
	require.Eventually(t, func() bool { return qos.CloseBreaker(t.Context(), wrapped, s.queue) == nil }, 20*time.Second, 100*time.Millisecond)
	assert.Equal(t, "cards", s.invoke(want("pay"), nil).Attempts[0].Action)
}
