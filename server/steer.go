package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/worker"
	"github.com/goapher/goapher/server/internal/queue"
)

// A method is one of those by which a graph controls a run.
type method func(*graph.Graph, context.Context, string) (*graph.Result, error)

// An order is a person's request of a task.
type order struct {
	// give makes the request of a task that nobody is driving, and returns when it has ended or is suspended again.
	give method
	// signal, if set, makes it of one that is being driven. Such an order needs no worker.
	signal  graph.Signal
	oneStep bool
}

var (
	errBusy      = problem(http.StatusTooManyRequests, "every worker is busy: try again shortly")
	errBeingDone = conflict("the task is running")
)

// steer gives an order, and returns once it is stored. The job is the one that now drives the task.
func (s *Server) steer(ctx context.Context, id string, o order) (*queue.Job, error) {
	for {
		job, mine, err := s.queue.Claim(id)
		if err != nil {
			return nil, err
		}
		if mine {
			return job, s.give(ctx, job, o)
		}
		if err := await(ctx, job.Begun); err != nil {
			return nil, err
		}
		if o.signal != 0 {
			if told, err := s.cfg.Store.Signal(ctx, id, o.signal); told || err != nil {
				return job, err
			}
		} else if run, err := graph.Load(ctx, s.cfg.Store, id); err != nil {
			return nil, err
		} else if run.Status == graph.Running {
			return job, errBeingDone
		}
		if err := await(ctx, job.Done); err != nil { // its driver is letting go
			return nil, err
		}
	}
}

// give carries an order out on a goroutine that outlasts the request.
func (s *Server) give(ctx context.Context, job *queue.Job, o order) error {
	var p *program
	r, err := s.load(ctx, job.ID)
	if err == nil {
		p, err = s.programOf(r)
	}
	seat := &worker.Seat{Run: job.ID, Stop: s.draining.Done(), OneStep: o.oneStep}
	if err == nil && o.signal == 0 {
		err = s.takeWorker(seat)
	}
	if err != nil {
		job.GiveBack()
		return err
	}

	refusal := make(chan error, 1)
	go func() {
		run, err := o.give(p.graph, worker.With(s.running, seat), job.ID)
		seat.Leave()
		if errors.Is(err, worker.ErrNotRecorded) {
			s.logFailure(job.ID, err) // the caller may have its answer by now
		}
		switch {
		case hindrance(err) != nil:
			refusal <- refused(run, err)
			job.GiveBack()
		case r.submitted && s.due(run.Status, run.Reason):
			job.Finish(queue.First)
		default:
			job.Finish(queue.Out)
		}
	}()
	<-job.Begun
	select {
	case err := <-refusal:
		return err
	default:
		return nil
	}
}

// refused marks as the caller's an error with which a run that could be read turned an order down.
func refused(run *graph.Result, err error) error {
	if run != nil && !errors.Is(err, graph.ErrWrongStatus) && !errors.Is(err, worker.ErrNotRecorded) {
		return invalid("%v", err)
	}
	return err
}

// takeWorker does not wait: somebody is waiting for the answer.
func (s *Server) takeWorker(seat *worker.Seat) error {
	for _, pool := range []worker.Pool{s.workers, s.reserve} {
		select {
		case pool <- struct{}{}:
			seat.Pool, seat.Taken = pool, true
			return nil
		default:
		}
	}
	return errBusy
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// settle gives a job a moment to finish, so that the answer to a pause usually shows a paused task.
func settle(job *queue.Job) {
	select {
	case <-job.Done:
	case <-time.After(200 * time.Millisecond):
	}
}
