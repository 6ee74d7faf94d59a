package storetest

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/action/admission"
	"github.com/goapher/goapher/qos"
)

func (s suite) groups() {
	t, ctx := s.t, s.t.Context()
	store, ok := s.store.(qos.GroupStore)
	if !ok {
		t.Skip("the store is no qos.GroupStore")
	}
	refused := errors.New("refused")
	require.NoError(t, store.UpdateGroup(ctx, "read", func(state []byte) ([]byte, error) { return state, nil }))
	require.ErrorIs(t, store.UpdateGroup(ctx, "failed", func([]byte) ([]byte, error) { return []byte("{}"), refused }), refused)

	var admitted atomic.Int32
	var callers sync.WaitGroup
	for i := range 40 {
		callers.Go(func() {
			// Only the interface's own methods are left to the wrapper.
			group, err := qos.NewGroup(struct{ qos.GroupStore }{store}, []string{"b", "a"}[i%2], qos.GroupQos{Rate: qos.Rate{Calls: 7, Per: time.Hour}})
			if !assert.NoError(t, err) {
				return
			}
			if reply, err := admission.GroupOf(group).Apply(ctx, admission.Op{Verb: admission.Ask}); assert.NoError(t, err) && reply.Wait == "" {
				admitted.Add(1)
			}
		})
	}
	callers.Wait()
	assert.EqualValues(t, 14, admitted.Load())

	all, err := qos.Groups(ctx, store)
	require.NoError(t, err)
	require.Len(t, all, 2)
	assert.Equal(t, []any{"a", 13, "b", 13}, []any{all[0].Name, all[0].Queued, all[1].Name, all[1].Queued})
}
