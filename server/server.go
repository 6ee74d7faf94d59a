package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/internal/worker"
	"github.com/goapher/goapher/server/internal/feed"
	"github.com/goapher/goapher/server/internal/queue"
	"github.com/goapher/goapher/server/internal/view"
)

// A Server runs tasks and answers requests about them.
type Server struct {
	cfg     Config
	handler http.Handler
	domains map[string]*program
	demo    *program

	queue *queue.Queue
	// workers take tasks from the queue. reserve is for those that people carry on while all of them are busy.
	workers, reserve worker.Pool
	// forecasting and decomposing bound the work that submissions do before they are stored.
	forecasting, decomposing worker.Pool
	// foreign holds the ids of unfinished runs that this server will never begin by itself.
	foreign sync.Map

	feed    *feed.Feed
	summary atomic.Pointer[view.Summary]
	readers atomic.Int32

	// draining ends when Shutdown is called. running, the context of the runs, ends when it has waited long enough.
	draining, running context.Context
	drain             context.CancelFunc
	stop              context.CancelCauseFunc
	background        sync.WaitGroup
}

// New checks and compiles the domains, and carries on the unfinished tasks in the store. Call [Server.Shutdown] when done.
func New(cfg Config) (*Server, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	s := &Server{
		cfg: cfg, queue: queue.New(cfg.QueueLimit), feed: feed.New(streamWindow),
		workers: make(worker.Pool, cfg.Workers), reserve: make(worker.Pool, cfg.Workers),
		forecasting: make(worker.Pool, runtime.GOMAXPROCS(0)), decomposing: make(worker.Pool, cfg.Workers),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.running, s.stop = context.WithCancelCause(context.Background())
	if err := errors.Join(s.compileDomains(), s.adopt(), s.publishSummary()); err != nil {
		return nil, err
	}
	s.handler = s.guard(s.routes())

	s.background.Go(func() { s.every(summaryInterval, s.publishSummary) })
	s.background.Go(func() { s.every(adoptInterval, s.adopt) })
	if !cfg.Manual {
		s.background.Go(s.dispatch)
	}
	return s, nil
}

// ServeHTTP answers the API's requests, and serves the dashboard at "/".
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// lastCall is how long Shutdown waits for the attempts that it has cut short to be recorded.
const lastCall = 10 * time.Second

// Shutdown refuses new work, lets the attempts in flight finish, and ends the event streams. The tasks go on when a
// server is next started on the store. If ctx ends first, the attempts are cut short and the error says so.
//
// Call it before http.Server.Shutdown, which would wait for the streams.
func (s *Server) Shutdown(ctx context.Context) (err error) {
	idle := s.queue.Close()
	s.drain()
	select {
	case <-idle:
	case <-ctx.Done():
		err = fmt.Errorf("the attempts in flight were cut short: %w", ctx.Err())
	}
	s.stop(queue.ErrClosed)
	select {
	case <-idle:
	case <-time.After(lastCall):
	}
	s.background.Wait()
	return err
}

// every does a chore until the server stops. Of several failures in a row, it logs the first.
func (s *Server) every(interval time.Duration, chore func() error) {
	failing := false
	for ticks := time.Tick(interval); ; {
		select {
		case <-s.running.Done():
			return
		case <-ticks:
		}
		err := chore()
		if err != nil && !failing && s.running.Err() == nil {
			s.cfg.Logger.Error("the store cannot be read", "error", err)
		}
		failing = err != nil
	}
}
