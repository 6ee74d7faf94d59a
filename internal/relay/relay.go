package relay

import (
	"context"
	"log/slog"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
)

// Tell gives an entry to each listener. A panic in one must not stop a run between an intent and its action, so it is
// only logged. The logger may be nil.
func Tell[Listener ~func(context.Context, event.Entry)](ctx context.Context, listeners []Listener, logger *slog.Logger, entry event.Entry) {
	for _, listener := range listeners {
		func() {
			defer func() {
				if p := recover(); p != nil && logger != nil {
					logger.ErrorContext(ctx, "a listener panicked", "run", entry.Run, "panic", p)
				}
			}()
			listener(ctx, entry)
		}()
	}
}

// Info converts to graph.RunInfo, which this package cannot import.
type Info struct {
	ID, Name, Source  string
	Status            event.Status
	Reason            string
	Attempts, Replans int
	Created, Updated  time.Time
}

// InfoOf sums up a run.
func InfoOf(run *engine.Run) Info {
	return Info{
		ID: run.ID, Name: run.Created.Name, Source: run.Created.Source, Status: run.Status, Reason: run.Reason,
		Attempts: run.Attempts, Replans: run.Replans, Created: run.Began, Updated: run.Now,
	}
}

// WithOutcome adds the run's own error, where it has not reached its goal.
func WithOutcome[Result interface{ Err() error }](result Result, err error) (Result, error) {
	if err != nil {
		return result, err
	}
	return result, result.Err()
}
