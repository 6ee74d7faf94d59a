package temporalrun

import (
	"context"
	"log/slog"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/narrate"
)

// tell keeps a listener's panic from stopping a run.
func tell(ctx context.Context, listeners []graph.Listener, logger *slog.Logger, entry event.Entry) {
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

// logTo returns a listener that logs a run as the command line tells it. The state is never logged.
func logTo(logger *slog.Logger) graph.Listener {
	return func(ctx context.Context, entry event.Entry) {
		switch e := entry.Event.(type) {
		case event.Suspended:
			logger.WarnContext(ctx, string(e.Status), "run", entry.Run, "reason", e.Reason)
		case event.Finished:
			if e.Status == graph.GoalAchieved {
				logger.InfoContext(ctx, string(e.Status), "run", entry.Run)
			} else {
				logger.ErrorContext(ctx, string(e.Status), "run", entry.Run, "reason", e.Reason)
			}
		}
		for _, note := range narrate.Entry(entry, true) {
			level := slog.LevelInfo
			if note.Tone == narrate.Caution || note.Tone == narrate.Bad {
				level = slog.LevelWarn
			}
			logger.Log(ctx, level, note.Text, "run", entry.Run, "event", entry.Event.Kind())
		}
	}
}
