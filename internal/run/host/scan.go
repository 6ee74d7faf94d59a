package host

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/goapher/goapher/graph/event"
)

const (
	// A scan finds the runs that other processes have stored, parked or left, and those that this one parked for long.
	// Where the store knows which are due, scans take a twentieth of the time, within these bounds. Otherwise each
	// lists every unfinished run, and they are as rare as can be.
	minScanInterval, maxScanInterval = time.Second, 30 * time.Second
	scanShare                        = 20
	// retryAfter is how long a run is left alone after an error kept it from being driven.
	retryAfter = 30 * time.Second
)

// A pass says that a run was not to be driven: until a time or, where that is zero, for as long as it stays as it was.
type pass struct{ updated, until time.Time }

func (p pass) holds(run Info, now time.Time) bool {
	return now.Before(p.until) || p.until.IsZero() && p.updated.Equal(run.Updated)
}

func (s *Scheduler) passOver(j *job, until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passed[j.id] = pass{j.updated, until}
}

// giveWay is called when another replica was first to a run. All have the same runs in the same order, so each would
// go on to read every run that the others take. This one moves on to a stretch of its own, until the next scan.
func (s *Scheduler) giveWay() {
	const stride = 32
	if s.sharesQueue() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queue.skip(rand.N(stride))
	}
}

func (s *Scheduler) sharesQueue() bool { return s.cfg.Store.Shared() && s.scansByTime() }

// setAside deals with an error that kept a run from the queue from being driven.
func (s *Scheduler) setAside(j *job, err error) {
	switch {
	case errors.Is(err, ErrLeased):
		s.giveWay()
	case errors.Is(err, ErrNotFound):
	case passes(err): // the next scan that succeeds finds it, and one that fails is logged
		if errors.Is(err, ErrNotRecorded) {
			s.cfg.Logger.Warn("a run was let go", "run", j.id, "error", err)
		}
	case errors.Is(err, event.ErrNewer):
		s.cfg.Logger.Warn("a run is left to a newer version", "run", j.id, "error", err)
		s.passOver(j, time.Time{})
	default:
		s.logFailure(j, err)
		s.passOver(j, time.Now().Add(retryAfter))
	}
}

func (s *Scheduler) scansByTime() bool { return s.cfg.Store.Parks() && !s.cfg.Manual }

// scanInterval returns the pause after a scan that took so long.
func (s *Scheduler) scanInterval(took time.Duration) time.Duration {
	if !s.scansByTime() {
		return maxScanInterval
	}
	return min(max(scanShare*took, minScanInterval), maxScanInterval)
}

// keepScanning also scans when the store says that a run is due, within the same share of the time. It logs the first
// of several failures in a row.
func (s *Scheduler) keepScanning(ctx context.Context, interval time.Duration) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	due := make(chan struct{}, 1)
	s.cfg.Store.WatchDue(watching, func() { notify(due) })
	var took, last time.Duration
	for failing := false; s.awaitScan(ctx, interval, min(scanShare*took, interval), due); {
		interval = s.scanInterval(took)
		began := time.Now()
		err := s.scan(ctx, interval)
		if err != nil && !failing {
			s.cfg.Logger.Error("the store cannot be read", "error", err)
		}
		// One scan that was slow, as while the database restarted, must not put the next ones off.
		previous := last
		if last, failing = time.Since(began), err != nil; failing {
			last = 0
		}
		took = min(last, previous)
	}
}

// awaitScan waits for the interval or, if a run is due, for the least time. It reports false if the scheduler stops.
func (s *Scheduler) awaitScan(ctx context.Context, interval, least time.Duration, due <-chan struct{}) bool {
	var meanwhile <-chan time.Time
	if s.sharesQueue() && interval > minScanInterval {
		meanwhile = time.Tick(minScanInterval)
	}
	for began, alarm := time.Now(), time.After(interval); ; {
		select {
		case <-s.stopping:
			return false
		case <-due:
			due, alarm = nil, time.After(least-time.Since(began))
		case <-meanwhile:
			s.takeOver(ctx)
		case <-alarm:
			return true
		}
	}
}

// takeOver queues the runs of replicas that have died, between scans that a backlog has made rare.
func (s *Scheduler) takeOver(ctx context.Context) {
	runs, _ := s.cfg.Store.Abandoned(ctx) // the next scan finds them too, or logs why not
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, run := range runs {
		if p, found := s.passed[run.ID]; s.lists(run) && (!found || !p.holds(run, time.Now())) {
			s.enqueue(entry{id: run.ID, updated: run.Updated}, true)
		}
	}
}

func (s *Scheduler) lists(run Info) bool { return s.cfg.Lists == nil || s.cfg.Lists(run) }

// scan queues the runs that are due, and arms those that will be before the scan after this one has ended.
func (s *Scheduler) scan(ctx context.Context, interval time.Duration) error {
	horizon := time.Now().Add(2*interval + minScanInterval)
	s.mu.Lock()
	s.horizon = horizon
	s.scans++
	s.mu.Unlock()

	var runs []Info
	var err error
	if s.scansByTime() {
		runs, err = s.cfg.Store.Due(ctx, horizon)
	} else {
		runs, err = s.cfg.Store.Unfinished(ctx)
	}
	if err != nil {
		return err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	now, passed := time.Now(), map[string]pass{}
	for _, run := range runs {
		switch p, found := s.passed[run.ID]; {
		case !s.lists(run):
		case found && p.holds(run, now):
			passed[run.ID] = p
		case s.scansByTime() && run.Due.After(now) && !run.Updated.After(now): // unless the clock was set back
			s.arm(run.ID, run.Due)
		default:
			s.enqueue(entry{id: run.ID, updated: run.Updated, suspended: s.sharesQueue() && run.Status.Suspended()}, run.Status != event.Pending)
		}
	}
	if s.sharesQueue() {
		s.queue.refresh(s.scans)
	}
	s.passed = passed
	return nil
}
