package host

import (
	"context"
	"errors"
	"log/slog"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/perform"
)

// logEntry logs an event under its kind. The state is never logged: it may hold secrets.
func logEntry(ctx context.Context, logger *slog.Logger, entry event.Entry) {
	level, attrs := describe(entry.Event)
	logger.Log(ctx, level, entry.Event.Kind(), append([]any{"run", entry.Run}, attrs...)...)
}

func describe(e event.Event) (slog.Level, []any) {
	switch e := e.(type) {
	case event.Planned:
		return slog.LevelInfo, []any{"cause", e.Cause, "steps", len(e.Steps), "cost", e.Cost, "took", e.Took}
	case event.AttemptStarted:
		return slog.LevelDebug, []any{"action", e.Action, "attempt", e.Number}
	case event.AttemptFinished:
		attrs := []any{"action", e.Action, "attempt", e.Number, "outcome", e.Outcome, "took", e.Took}
		if panicked, ok := errors.AsType[*perform.PanicError](e.Err); ok {
			attrs = append(attrs, "stack", string(panicked.Stack))
		}
		return withError(slog.LevelInfo, attrs, e.Error)
	case event.Waiting:
		return slog.LevelInfo, []any{"action", e.Action, "until", e.Until}
	case event.Received:
		return slog.LevelInfo, []any{"event", e.Name, "id", e.ID}
	case event.Awaiting:
		return slog.LevelDebug, []any{"action", e.Action, "event", e.Event, "until", e.Until}
	case event.Queued:
		return withError(slog.LevelDebug, []any{"action", e.Action, "group", e.Group, "limit", e.Limit}, e.Error)
	case event.Detoured:
		return slog.LevelInfo, []any{"action", e.Action, "group", e.Group}
	case event.GaveUp:
		return slog.LevelWarn, []any{"action", e.Action, "banned", e.Banned, "reason", e.Reason}
	case event.Branched:
		return slog.LevelInfo, []any{"action", e.Action, "key", e.Key}
	case event.FellBack:
		return slog.LevelWarn, []any{"goal", e.Goal, "reason", e.Reason}
	case event.Stuck:
		return slog.LevelWarn, []any{"reason", e.Reason}
	case event.Helped:
		return withError(slog.LevelInfo, []any{"declined", e.Declined, "unbanned", e.Unbanned}, e.Error)
	case event.Deviated:
		return slog.LevelInfo, []any{"reason", e.Reason}
	case event.Sensed:
		return withError(slog.LevelDebug, nil, e.Error)
	case event.Reconciled:
		return withError(slog.LevelInfo, []any{"action", e.Action, "happened", e.Happened}, e.Error)
	case event.UndoFinished:
		return withError(slog.LevelInfo, []any{"action", e.Action, "attempt", e.Number}, e.Error)
	case event.Suspended:
		if e.Status == event.WaitingForEvent {
			return slog.LevelInfo, []any{"status", e.Status, "reason", e.Reason}
		}
		return slog.LevelWarn, []any{"status", e.Status, "reason", e.Reason}
	case event.Finished:
		if e.Status != event.GoalAchieved {
			return slog.LevelError, []any{"status", e.Status, "reason", e.Reason}
		}
		return slog.LevelInfo, []any{"status", e.Status}
	}
	return slog.LevelDebug, nil
}

func withError(level slog.Level, attrs []any, message string) (slog.Level, []any) {
	if message == "" {
		return level, attrs
	}
	return slog.LevelWarn, append(attrs, "error", message)
}
