package saga

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/goapher/goapher/internal/run/rollback"
)

// Log is a transaction log. It is safe for concurrent use.
type Log struct {
	cfg   Config
	pairs map[string]Pair
	// exclusive is held by the rollback or commit in progress. Under testing/synctest a wait for a mutex would stop the clock.
	exclusive *semaphore.Weighted

	mu    sync.Mutex
	steps []Step
	// needs holds each step's dependencies, as indexes into steps.
	needs    rollback.Needs
	dataflow dataflow
	// held marks, during a rollback, the steps that must stay.
	held []bool
}

// New returns a log, with the steps that cfg.Store has for it. Those that were pending are now in doubt.
func New(ctx context.Context, cfg Config) (*Log, error) {
	pairs, err := cfg.pairsByAction()
	if err != nil {
		return nil, err
	}
	cfg.Qos.MaxAttempts, cfg.Qos.Idempotent = cmp.Or(cfg.Qos.MaxAttempts, defaultUndoAttempts), true
	l := &Log{cfg: cfg, pairs: pairs, exclusive: semaphore.NewWeighted(1), dataflow: dataflow{}}
	if cfg.Store == nil {
		return l, nil
	}

	steps, err := cfg.Store.Load(ctx)
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		if step.ID != i+1 || slices.ContainsFunc(step.DependsOn, func(id int) bool { return id < 1 || id > len(steps) }) {
			return nil, fmt.Errorf("the stored log is damaged at step %d", i+1)
		}
		if step.Status == Pending {
			step.Status, step.Error = InDoubt, "the process ended during the call"
		}
		l.put(step)
		l.dataflow.add(step)
	}
	return l, nil
}

// Snapshot returns the steps as they stand, in the order in which they were recorded.
func (l *Log) Snapshot() []Step {
	l.mu.Lock()
	defer l.mu.Unlock()
	steps := make([]Step, len(l.steps))
	for i, step := range l.steps {
		steps[i] = step.clone()
	}
	return steps
}

// CanUndo reports whether the action has a pair.
func (l *Log) CanUndo(action string) bool {
	_, paired := l.pairs[action]
	return paired
}

// lockExclusive waits for the rollback or commit in progress, however long that takes.
func (l *Log) lockExclusive() (unlock func()) {
	_ = l.exclusive.Acquire(context.Background(), 1) // only the end of its context fails it
	return func() { l.exclusive.Release(1) }
}

// step returns the step with an id. The caller holds mu.
func (l *Log) step(id int) (Step, error) {
	if id < 1 || id > len(l.steps) {
		return Step{}, fmt.Errorf("the log has no step %d", id)
	}
	return l.steps[id-1].clone(), nil
}

// save stores steps, and only then applies them in memory. What has happened is stored even if ctx has ended.
// The caller holds mu.
func (l *Log) save(ctx context.Context, steps ...Step) error {
	if l.cfg.Store != nil && len(steps) > 0 {
		if err := l.cfg.Store.Save(context.WithoutCancel(ctx), steps...); err != nil {
			return fmt.Errorf("step %d, %s, could not be stored as %s: %w", steps[0].ID, steps[0].Action, steps[0].Status, err)
		}
	}
	for _, step := range steps {
		l.put(step)
	}
	return nil
}

func (l *Log) put(step Step) {
	if step.ID > len(l.steps) {
		l.steps, l.needs = append(l.steps, Step{}), append(l.needs, nil)
	}
	l.steps[step.ID-1], l.needs[step.ID-1] = step, nil
	if step.Status == Failed || step.Status == Undone {
		return // what is not there holds nothing
	}
	for _, id := range step.DependsOn {
		l.needs[step.ID-1] = append(l.needs[step.ID-1], id-1)
	}
}
