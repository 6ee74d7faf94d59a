package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
)

func (s *memoryStore) Post(_ context.Context, id string, e event.Received) error {
	var stored event.Received
	data, err := json.Marshal(e)
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	run := s.runs[id]
	if run == nil {
		return fmt.Errorf("run %q: %w", id, ErrNotFound)
	}
	if !hasEvent(run.posted, e.ID) {
		run.posted = append(run.posted, stored)
	}
	run.info.Updated = run.info.Updated.Add(max(e.At.Sub(run.info.Updated), time.Nanosecond))
	s.index(run)
	if lease := s.leases[id]; lease != nil {
		lease.notify(SignalEvent)
	}
	return nil
}

func (s *memoryStore) Posted(_ context.Context, id string) ([]event.Received, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if run := s.runs[id]; run != nil {
		return slices.Clone(run.posted), nil
	}
	return nil, nil
}

func (s *memoryStore) Unpost(_ context.Context, id string, events []event.Received) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if run := s.runs[id]; run != nil {
		run.posted = slices.DeleteFunc(run.posted, func(e event.Received) bool { return hasEvent(events, e.ID) })
		s.index(run)
	}
	return nil
}

func hasEvent(events []event.Received, id string) bool {
	return slices.ContainsFunc(events, func(e event.Received) bool { return e.ID == id })
}
