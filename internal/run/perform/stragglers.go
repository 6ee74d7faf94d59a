package perform

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// stragglers are the attempts that had not returned when the run stopped waiting for them.
type stragglers struct {
	mu     sync.Mutex
	scopes []*Scope
}

func (s *stragglers) add(scope *Scope) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = append(slices.DeleteFunc(s.scopes, func(scope *Scope) bool { return scope.returned.Load() }), scope)
}

// has reports whether an attempt with the given idempotency key is running even now.
func (s *stragglers) has(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.scopes, func(scope *Scope) bool { return scope.Call.Key == key && !scope.returned.Load() })
}

// leftWorkRunning reports whether an error says that its attempt began something that is still at work, as that of a
// command does which leaves a process behind.
func leftWorkRunning(err error) bool {
	if err == nil {
		return false
	}
	running, _ := protect(context.Background(), func(context.Context) (bool, error) {
		var work interface{ StillRunning() bool }
		return errors.As(err, &work) && work.StillRunning(), nil
	})
	return running
}
