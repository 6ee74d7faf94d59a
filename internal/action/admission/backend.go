package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// A Backend keeps the states of groups, and applies one operation at a time to each.
type Backend interface {
	Apply(ctx context.Context, group string, op Op) (Reply, error)
}

// Store is a qos.GroupStore.
type Store interface {
	UpdateGroup(ctx context.Context, name string, update func(state []byte) ([]byte, error)) error
	GroupNames(ctx context.Context) ([]string, error)
}

// BackendOf returns the store itself if it is a backend, and otherwise one that keeps each state in it as JSON.
func BackendOf(store Store) Backend {
	if backend, ok := store.(Backend); ok {
		return backend
	}
	return stored{store}
}

type stored struct{ Store }

func (s stored) Apply(ctx context.Context, group string, op Op) (reply Reply, err error) {
	err = s.UpdateGroup(ctx, group, func(text []byte) ([]byte, error) {
		var state State
		if text != nil {
			if err := json.Unmarshal(text, &state); err != nil {
				return nil, fmt.Errorf("the state of the group %q is damaged: %w", group, err)
			}
		}
		var changed bool
		if reply, changed = state.Apply(time.Now(), &op); !changed {
			return nil, nil
		}
		return json.Marshal(&state)
	})
	return reply, err
}

// Memory is a [Store] and a [Backend] within one process. The zero value is empty, and goes by the wall clock.
type Memory struct {
	// Now, if set, is the clock.
	Now func() time.Time

	mu     sync.Mutex
	states map[string]*State
}

// Apply never fails.
func (m *Memory) Apply(_ context.Context, group string, op Op) (Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	state, known := m.states[group]
	if !known {
		state = &State{}
	}
	now := m.Now
	if now == nil {
		now = time.Now
	}
	reply, changed := state.Apply(now(), &op)
	if changed && !known {
		m.put(group, state)
	}
	return reply, nil
}

func (m *Memory) put(group string, state *State) {
	if m.states == nil {
		m.states = map[string]*State{}
	}
	m.states[group] = state
}

// UpdateGroup is for a store that wraps this one, and so hides that it is a backend.
func (m *Memory) UpdateGroup(_ context.Context, name string, update func([]byte) ([]byte, error)) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var text []byte
	if state := m.states[name]; state != nil {
		text, err = json.Marshal(state)
	}
	if err == nil {
		text, err = update(text)
	}
	if err != nil || text == nil {
		return err
	}
	state := &State{}
	if err = json.Unmarshal(text, state); err == nil {
		m.put(name, state)
	}
	return err
}

// GroupNames never fails.
func (m *Memory) GroupNames(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.states)), nil
}
