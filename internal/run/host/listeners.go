package host

import (
	"context"
	"log/slog"

	"github.com/goapher/goapher/graph/event"
)

// Listeners are those who are told each entry of a journal. The zero value tells nobody.
type Listeners struct {
	funcs  []func(context.Context, event.Entry)
	logger *slog.Logger
}

// NewListeners returns the listeners, followed by a logger, which may be nil.
func NewListeners[Listener ~func(context.Context, event.Entry)](listeners []Listener, logger *slog.Logger) Listeners {
	l := Listeners{logger: logger}
	for _, listener := range listeners {
		l.funcs = append(l.funcs, listener)
	}
	if logger != nil {
		l.funcs = append(l.funcs, func(ctx context.Context, entry event.Entry) { logEntry(ctx, logger, entry) })
	}
	return l
}

// Notify gives an entry to each listener. A panic in one must not stop a run between an intent and its action, so it
// is only logged.
func (l Listeners) Notify(ctx context.Context, entry event.Entry) {
	for _, listener := range l.funcs {
		func() {
			defer func() {
				if p := recover(); p != nil && l.logger != nil {
					l.logger.ErrorContext(ctx, "a listener panicked", "run", entry.Run, "panic", p)
				}
			}()
			listener(ctx, entry)
		}()
	}
}
