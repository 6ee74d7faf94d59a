package host

import (
	"context"
	"time"

	"github.com/goapher/goapher/internal/run/engine"
)

// hasten gives a retry to the job that keeps its run in memory through a backoff. It reports false if the job let go of
// the run first.
func (s *Scheduler) hasten(ctx context.Context, j *job, req Steering) (taken bool, err error) {
	run, err := Load(ctx, s.cfg.Store, req.ID, nil)
	if err != nil {
		return false, err
	}
	if err := run.CheckRetry(time.Now()); err != nil {
		return false, err
	}
	select {
	case j.retries <- engine.Sign(req.Input, req.By):
		return true, nil
	case <-j.done:
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	case <-time.After(driverPatience):
		return false, ErrRunning
	}
}
