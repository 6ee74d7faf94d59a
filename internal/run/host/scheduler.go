package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// Config holds the settings of a [Scheduler].
type Config struct {
	Store Store
	// Workers is how many runs are worked on at once. As many again are kept for the runs that people carry on.
	Workers int
	// Manual begins no run by itself, and so parks none. [Scheduler.StepNext] takes their steps.
	Manual bool
	// ParkAnyState also parks a run whose state would come back from the store changed.
	ParkAnyState bool

	// Lists, if set, rules runs out by their summary, so that their journals are not read.
	Lists func(Info) bool
	// Adopts reports whether the scheduler may carry a run on unasked.
	Adopts func(*engine.Run) bool
	// RunnerFor returns the runner of a run's actions, which must use Store.
	RunnerFor func(*engine.Run) (*Runner, error)
	Logger    *slog.Logger
}

// A Scheduler drives the stored runs that are due. The store has the runs: in memory are only those that are at work,
// and the ids of those that are due now or soon. It is safe for concurrent use.
type Scheduler struct {
	cfg              Config
	workers, reserve semaphore
	// queued has a value after a run was put in the queue, and stopping is closed by Shutdown.
	queued, stopping chan struct{}
	running          sync.WaitGroup

	mu sync.Mutex
	// base is the context from which those of the runs derive.
	base   context.Context
	closed bool
	jobs   map[string]*job
	queue  queue
	// alarms holds a timer for each parked run that is due by horizon. A later scan finds the others.
	alarms  map[string]*time.Timer
	horizon time.Time
	// scans counts those that have begun.
	scans int
	// passed holds the runs that scans list, but that were not to be driven.
	passed map[string]pass
	// watchers holds, by run, the channels that get a value whenever a job is finished.
	watchers map[string][]chan struct{}
}

// ErrStopped means that the scheduler takes no more work.
var ErrStopped = errors.New("the worker is stopping")

// NewScheduler returns a scheduler that takes requests at once, and drives what is due once it is started.
func NewScheduler(cfg Config) *Scheduler {
	return &Scheduler{
		cfg: cfg, workers: make(semaphore, cfg.Workers), reserve: make(semaphore, cfg.Workers),
		queued: make(chan struct{}, 1), stopping: make(chan struct{}), base: context.Background(),
		jobs: map[string]*job{}, alarms: map[string]*time.Timer{}, passed: map[string]pass{}, watchers: map[string][]chan struct{}{},
	}
}

// Start finds the runs that are due, and from then on drives them in the background until [Scheduler.Shutdown].
// They get the values of ctx.
func (s *Scheduler) Start(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	interval := s.scanInterval(0)
	if err := s.scan(ctx, interval); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.base = ctx
	s.running.Go(func() { s.keepScanning(ctx, interval) })
	if !s.cfg.Manual {
		s.running.Go(s.dispatch)
	}
	return nil
}

// lastCall is how long Shutdown waits for the attempts that it has cut short to be recorded.
const lastCall = 10 * time.Second

// Shutdown takes no more work, and pauses each run once its attempts in flight have returned. If ctx ends first, they
// are cut short and the error says so. An undo or a reconcile is never cut short: the error also counts the runs that
// are still at work after lastCall.
func (s *Scheduler) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	if !s.closed {
		s.closed = true
		close(s.stopping)
	}
	for _, alarm := range s.alarms {
		alarm.Stop()
	}
	s.mu.Unlock()

	idle := make(chan struct{})
	go func() {
		s.running.Wait()
		close(idle)
	}()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
	}
	s.mu.Lock()
	for _, j := range s.jobs {
		j.cut(ErrStopped)
	}
	cut := len(s.jobs)
	s.mu.Unlock()
	select {
	case <-idle:
	case <-time.After(lastCall):
		s.mu.Lock()
		defer s.mu.Unlock()
		return fmt.Errorf("the attempts in flight were cut short, but %d of the runs did not stop: "+
			"an undo, a reconcile or a function that ignores its context is still at work: %w", len(s.jobs), ctx.Err())
	}
	if cut == 0 {
		return nil
	}
	return fmt.Errorf("the attempts in flight were cut short: %w", ctx.Err())
}

// Enqueue has a run that was just stored begun in its turn.
func (s *Scheduler) Enqueue(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enqueue(entry{id: id}, false)
}

// enqueue needs the lock.
func (s *Scheduler) enqueue(e entry, begun bool) {
	if s.jobs[e.id] == nil && !s.closed {
		e.scan = s.scans
		s.queue.add(e, begun)
		notify(s.queued)
	}
}

// claim returns a new job for a run, which it takes out of the queue. It needs the lock, and a run that has no job.
func (s *Scheduler) claim(e entry) *job {
	j := newJob(s.base, e)
	j.queued, j.stopping, j.parks = s.queue.remove(e.id), s.stopping, s.parks
	s.disarm(e.id)
	s.jobs[e.id] = j
	s.running.Add(1)
	return j
}

// next returns a job for the first run in the queue, or nil.
func (s *Scheduler) next() *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.queue.first(); ok && !s.closed {
		return s.claim(e)
	}
	return nil
}

// finish ends a job. run is how it leaves the run, or nil where the run is not to be taken up again until a scan finds it.
func (s *Scheduler) finish(j *job, run *engine.Run) {
	j.release()
	j.cut(nil)
	again := run != nil && s.wants(run)

	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.jobs, j.id)
	switch {
	case s.closed:
	case j.posted:
		s.enqueue(entry{id: j.id, sent: true}, true)
	case !again:
	case !run.WakesAt().IsZero() && !s.cfg.Manual:
		s.arm(j.id, run.WakesAt())
	default:
		s.queue.addFirst(entry{id: j.id, scan: s.scans})
		notify(s.queued)
	}
	for _, watcher := range s.watchers[j.id] {
		notify(watcher)
	}
	j.begin()
	close(j.done)
	s.running.Done()
}

// wants reports whether the scheduler carries a run on by itself, now or when it is due.
func (s *Scheduler) wants(run *engine.Run) bool {
	due := !run.Due().IsZero()
	if s.cfg.Manual { // it has no timers, so a later scan finds what is not due yet
		due = due && (!run.Status.Suspended() || !time.Now().Before(run.WakesAt())) || run.PauseCause == event.PausedAfterStep
	}
	return due && s.cfg.Adopts(run)
}

// dispatch gives each run in the queue a worker, as one becomes free.
func (s *Scheduler) dispatch() {
	for {
		select {
		case s.workers <- struct{}{}:
		case <-s.stopping:
			return
		}
		if j := s.next(); j != nil {
			j.workers, j.working = s.workers, true
			go func() { s.finish(j, s.work(j)) }()
			continue
		}
		s.workers.release()
		select {
		case <-s.queued:
		case <-s.stopping:
			return
		}
	}
}

// work drives a run from the queue, and returns it as it then stands, or nil if it could not be driven.
func (s *Scheduler) work(j *job) *engine.Run {
	run, runner, in := s.inspect(j)
	if runner == nil {
		return run
	}
	j.wanted = s.wants
	run, err := runner.Do(j.ctx, Request{ID: j.id, Input: in, job: j})
	if err != nil {
		s.setAside(j, err)
		return nil
	}
	if j.suspended && !s.wants(run) { // a signal may stand that the run cannot act on
		s.passOver(j, time.Time{})
	}
	return run
}

// inspect reads a run from the queue without its lease, which the run's own program may need. It returns the runner and
// the input if the run is to be driven now, and the run if it is to be driven at all.
func (s *Scheduler) inspect(j *job) (*engine.Run, *Runner, engine.Input) {
	run, err := Load(j.ctx, s.cfg.Store, j.id, nil)
	var posted []event.Received
	if err == nil && run.Status != event.Pending {
		posted, err = s.cfg.Store.Posted(j.ctx, j.id)
	}
	if err != nil {
		s.setAside(j, err)
		return nil, nil, nil
	}
	var in engine.Input = engine.Proceed{}
	switch early := time.Now().Before(run.WakesAt()); {
	case len(posted) > 0 && (j.sent || s.cfg.Adopts(run)):
		in = engine.Deliver{}
	case j.suspended && run.Status.Suspended() && (early || run.Due().IsZero()) && s.cfg.Adopts(run):
		in = engine.Deliver{} // which leaves it as it is, but for the signal that comes with its lease
	case early && s.cfg.Manual && run.Status.Suspended():
		return nil, nil, nil
	case !s.wants(run):
		s.passOver(j, time.Time{})
		if run.Due().IsZero() {
			s.giveWay()
		}
		return nil, nil, nil
	case early && !s.cfg.Manual && (run.Status.Suspended() || run.Now.Sub(j.updated) > time.Millisecond):
		s.giveWay()
		return run, nil, nil // it came to rest after it was found to be due
	}
	runner, err := s.cfg.RunnerFor(run)
	if err != nil {
		s.logFailure(j, err)
		s.passOver(j, time.Time{})
		return nil, nil, nil
	}
	return run, runner, in
}

func (s *Scheduler) logFailure(j *job, err error) {
	if j.ctx.Err() == nil {
		s.cfg.Logger.Error("a run cannot go on", "run", j.id, "error", err)
	}
}

// notify puts a value in a channel with room for one, unless it has one.
func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
