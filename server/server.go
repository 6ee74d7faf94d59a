package server

import (
	"context"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/server/internal/feed"
	"github.com/goapher/goapher/server/internal/view"
)

// A Server runs tasks and answers requests about them.
type Server struct {
	cfg     Config
	handler http.Handler
	domains map[string]*program
	demo    *program

	scheduler *host.Scheduler
	admission admission
	phases    phases
	// forecasting and decomposing bound the work that submissions do before they are stored.
	forecasting, decomposing *semaphore.Weighted

	feed     *feed.Feed
	summary  atomic.Pointer[view.Summary]
	readers  atomic.Int32
	follower follower

	// draining ends when Shutdown is called. running ends once the tasks have stopped.
	draining, running context.Context
	drain, stop       context.CancelFunc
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
		cfg: cfg, feed: feed.New(streamWindow),
		forecasting: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))), decomposing: semaphore.NewWeighted(int64(cfg.Workers)),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	s.running, s.stop = context.WithCancel(context.Background())
	if err := s.compileDomains(); err != nil {
		return nil, err
	}
	if err := s.declareGroups(); err != nil {
		return nil, err
	}
	s.scheduler = host.NewScheduler(host.Config{
		Store: host.RunnerOf(s.demo.graph).Store, Workers: cfg.Workers, Manual: cfg.Manual, ParkAnyState: cfg.ParkAnyState,
		Adopts: s.adopts, RunnerFor: s.runnerFor, Logger: cfg.Logger,
	})
	if err := s.publishSummary(); err != nil {
		return nil, err
	}
	if err := s.scheduler.Start(s.running); err != nil {
		return nil, err
	}
	s.handler = s.guard(s.crossOrigin(s.routes()))
	s.background.Go(s.keepSummarizing)
	if store, shared := s.sharedStore(); shared {
		s.background.Go(func() { s.keepFollowing(store) })
	}
	return s, nil
}

// ServeHTTP answers the API's requests, and serves the dashboard at "/".
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Shutdown refuses new work, lets the attempts in flight finish, and ends the event streams. The tasks go on when a
// server is next started on the store. If ctx ends first, the attempts are cut short and the error says so.
//
// Call it before http.Server.Shutdown, which would wait for the streams.
func (s *Server) Shutdown(ctx context.Context) error {
	s.drain()
	err := s.scheduler.Shutdown(ctx)
	s.stop()
	s.background.Wait()
	return err
}

// keepSummarizing publishes the summary until the server stops. Of several failures in a row, it logs the first.
func (s *Server) keepSummarizing() {
	failing := false
	for ticks := time.Tick(summaryInterval); ; {
		select {
		case <-s.running.Done():
			return
		case <-ticks:
		}
		err := s.publishSummary()
		if err != nil && !failing && s.running.Err() == nil {
			s.cfg.Logger.Error("the store cannot be read", "error", err)
		}
		failing = err != nil
	}
}
