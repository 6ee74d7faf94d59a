package server

import (
	"context"
	"errors"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/worker"
	"github.com/goapher/goapher/server/internal/queue"
	"github.com/goapher/goapher/server/internal/view"
)

type stepInput struct {
	ID string `query:"task_id" doc:"Default, in manual mode: the task that is next in line."`
}

type step struct {
	Ran     bool          `json:"ran" doc:"False if there was nothing to run."`
	Subtask *view.Subtask `json:"subtask,omitempty" doc:"The one that was tried."`
	Task    *view.Task    `json:"task,omitempty"`
}

// runNextSubtask answers once the subtask is completed or given up. It goes on if the caller leaves.
func (s *Server) runNextSubtask(ctx context.Context, in *stepInput) (*reply[step], error) {
	began, oneStep := time.Now(), order{give: (*graph.Graph).Resume, oneStep: true}
	var job *queue.Job
	var err error
	switch {
	case in.ID != "":
		job, err = s.steer(ctx, in.ID, oneStep)
	case s.cfg.Manual:
		job, err = s.giveNext(ctx, oneStep)
	default:
		err = conflict("this server runs its tasks by itself: start it with --manual, or give the task_id of a paused task")
	}
	if err != nil || job == nil {
		return replyWith(step{}, err)
	}
	if err := await(ctx, job.Done); err != nil {
		return nil, err
	}

	task, err := s.task(ctx, job.ID)
	if err != nil {
		return nil, err
	}
	done := step{Task: task}
	for _, subtask := range task.Subtasks {
		if n := len(subtask.Attempts); n > 0 && !subtask.Attempts[n-1].StartedAt.Before(began) {
			done.Ran, done.Subtask = true, subtask
		}
	}
	return replyWith(done, nil)
}

// giveNext gives an order to the first task in line that is due. The job is nil if there is none.
func (s *Server) giveNext(ctx context.Context, o order) (*queue.Job, error) {
	for job := s.queue.Next(); job != nil; job = s.queue.Next() {
		p, err := s.programIfDue(s.running, job.ID)
		if p != nil {
			if err = s.give(ctx, job, o); err == nil || errors.Is(err, errBusy) || errors.Is(err, worker.ErrNotRecorded) || ctx.Err() != nil {
				return job, err
			}
			if stuck, mine, _ := s.queue.Claim(job.ID); mine { // it must not block the line
				stuck.Finish(queue.Out)
			}
		} else {
			job.Finish(queue.Out)
		}
		s.logFailure(job.ID, err)
	}
	if s.draining.Err() != nil {
		return nil, queue.ErrClosed
	}
	return nil, nil
}
