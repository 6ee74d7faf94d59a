package view

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
)

// Branch is an outcome that sent a task another way than its plan had assumed.
type Branch struct {
	Key     string `json:"key"`
	Assumed string `json:"assumed,omitempty" doc:"As in a domain file. It and found are left out for a list."`
	Found   string `json:"found,omitempty"`
}

// note keeps what an entry tells of a subtask beside its progress. span is the one that the entry began or changed.
func (s *steps) note(entry event.Entry, span int) {
	switch e := entry.Event.(type) {
	case event.Planned:
		for _, step := range s.plan {
			step.PlannedAt = time.Time{}
			if step.Slot != nil {
				step.PlannedAt = entry.Time.UTC()
			}
		}
	case event.Waiting:
		if attempts := s.next(e.Action).attempts; !e.Undo && !e.Reconcile && len(attempts) > 0 {
			failed := attempts[len(attempts)-1]
			s.backoffs[failed] = append(s.backoffs[failed], span)
		}
	case event.Branched:
		for _, step := range slices.Backward(s.begun) {
			if step.Action == e.Action {
				step.Branches = append(step.Branches, Branch{e.Key, e.Assumed, e.Found})
				break
			}
		}
	}
}

// waited returns how much of the backoff after an attempt has passed. A pause, a replan or the task's end cuts one short.
func (s *steps) waited(attempt int) (total time.Duration) {
	for _, i := range s.backoffs[attempt] {
		wait := &s.view.Spans[i]
		total += max(0, min(wait.Ended.Sub(wait.Started), time.Since(wait.Started)))
	}
	return total
}
