package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/worker"
	"github.com/goapher/goapher/server/internal/queue"
)

// adoptInterval is how often the store is searched for tasks that nobody drives: those of another server that has
// stopped, and those that a failed write cut off.
const adoptInterval = 30 * time.Second

// due reports whether a run goes on without being resumed by someone.
func (s *Server) due(status graph.Status, reason string) bool {
	return status == graph.Pending || status == graph.Running ||
		status == graph.Paused && (reason == worker.Stopped || s.cfg.Manual && reason == engine.Stepped)
}

// adopt puts the stored tasks that are due in line, the oldest first.
func (s *Server) adopt() error {
	var ids []string
	filter := graph.Filter{Statuses: []graph.Status{graph.Pending, graph.Running, graph.Paused}, Limit: 500}
	for {
		page, err := s.cfg.Store.List(s.running, filter)
		if err != nil {
			return err
		}
		for _, run := range page {
			if _, foreign := s.foreign.Load(run.ID); !foreign && s.due(run.Status, run.Reason) {
				ids = append(ids, run.ID)
			}
			filter.After = run.ID
		}
		if len(page) < filter.Limit {
			break
		}
	}
	for _, id := range slices.Backward(ids) {
		s.queue.Add(id)
	}
	return nil
}

// dispatch gives each task in line a worker, as one becomes free.
func (s *Server) dispatch() {
	for {
		select {
		case s.workers <- struct{}{}:
		case <-s.draining.Done():
			return
		}
		if job := s.queue.Next(); job != nil {
			go s.work(job)
			continue
		}
		<-s.workers
		select {
		case <-s.queue.Added():
		case <-s.draining.Done():
			return
		}
	}
}

// work drives a task from the line, for which a worker has been taken.
func (s *Server) work(job *queue.Job) {
	seat := &worker.Seat{Run: job.ID, Pool: s.workers, Taken: true, Stop: s.draining.Done()}
	defer job.Finish(queue.Out)
	defer seat.Leave()

	p, err := s.programIfDue(s.running, job.ID)
	if p != nil {
		_, err = p.graph.Resume(worker.With(s.running, seat), job.ID)
	}
	s.logFailure(job.ID, err)
}

// programIfDue returns nil for a task that is in line, but is not for this server to carry on, or no longer.
func (s *Server) programIfDue(ctx context.Context, id string) (*program, error) {
	r, err := s.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if !r.submitted {
		s.foreign.Store(id, true)
		return nil, nil
	}
	if run, err := graph.Replay(r.journal); err != nil || !s.due(run.Status, run.Reason) {
		return nil, err
	}
	p, err := s.programOf(r)
	if err != nil {
		s.foreign.Store(id, true)
	}
	return p, err
}

// hindrance returns an error that kept a task from being driven. How the task itself went is in its journal.
func hindrance(err error) error {
	if errors.As(err, new(*graph.RunError)) && !errors.Is(err, worker.ErrNotRecorded) {
		return nil
	}
	return err
}

func (s *Server) logFailure(id string, err error) {
	if hindrance(err) != nil && !errors.Is(err, graph.ErrLeased) && s.running.Err() == nil {
		s.cfg.Logger.Error("a task cannot go on", "task", id, "error", err)
	}
}
