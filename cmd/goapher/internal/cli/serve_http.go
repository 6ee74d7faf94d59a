package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server"
)

// listen refuses an address that other machines could reach, unless there is a token.
func listen(ctx context.Context, addr string, hasToken bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("--addr %q: want HOST:PORT, such as 127.0.0.1:8080 (%w)", addr, err)
	}
	if !resolved.IP.IsLoopback() && !hasToken {
		return nil, fmt.Errorf("--addr %q can be reached from other machines: set $%s or --token", addr, tokenVariable)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --addr", err)
	}
	return listener, nil
}

// answer serves requests until ctx ends, and then drains.
func (a *app) answer(ctx context.Context, listener net.Listener, handler *server.Server, s serving) error {
	// A reader of the log that goes away must not kill the tasks in the middle of their steps.
	defer outliveReaders()()

	web := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.Logger.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	page{a.stdout}.linef("serving at %s", addressToOpen(listener))

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		s.Logger.Info("stopping once the attempts in flight have returned", "at_most", s.drain)
	}
	draining, cancel := context.WithTimeout(context.Background(), s.drain)
	defer cancel()
	if err := handler.Shutdown(draining); err != nil {
		s.Logger.Warn(err.Error())
	}
	closing, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if web.Shutdown(closing) != nil {
		err = errors.Join(err, web.Close())
	}
	return err
}

func addressToOpen(listener net.Listener) string {
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && addr.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", addr.Port)
	}
	return "http://" + listener.Addr().String()
}

// logEndings logs a line whenever a task ends or is suspended. Debug mode has every event, these among them.
func logEndings(logger *slog.Logger) graph.Listener {
	return func(ctx context.Context, entry event.Entry) {
		var status graph.Status
		var reason string
		switch e := entry.Event.(type) {
		case event.Finished:
			status, reason = e.Status, e.Reason
		case event.Suspended:
			status, reason = e.Status, e.Reason
		}
		switch {
		case status == "", logger.Enabled(ctx, slog.LevelDebug):
		case reason == "":
			logger.InfoContext(ctx, string(status), "task", entry.Run)
		default:
			logger.InfoContext(ctx, string(status), "task", entry.Run, "reason", reason)
		}
	}
}
