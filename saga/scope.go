package saga

import (
	"context"
	"slices"
)

// Commit makes the completed steps permanent: no later rollback undoes them, or what they depend on.
// Given agents, it commits only theirs.
func (l *Log) Commit(ctx context.Context, agents ...string) error {
	defer l.lockExclusive()()
	l.mu.Lock()
	defer l.mu.Unlock()

	var steps []Step
	for _, step := range l.steps {
		if step.Status == Completed && step.belongsTo(agents) {
			step.Status = Committed
			steps = append(steps, step)
		}
	}
	return l.save(ctx, steps...)
}

func (s Step) belongsTo(agents []string) bool {
	return len(agents) == 0 || slices.Contains(agents, s.Agent)
}

// hasSideEffect reports whether a step, if it happened, left something behind.
func (l *Log) hasSideEffect(step Step) bool {
	_, paired := l.pairs[step.Action]
	return paired || step.Irreversible
}

// beginRollback marks what must stay, and returns the indexes of the agents' steps in the order of undoing.
func (l *Log) beginRollback(agents []string) ([]int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = make([]bool, len(l.steps))
	for i, step := range l.steps {
		_, paired := l.pairs[step.Action]
		gone, goes := step.Status == Failed || step.Status == Undone, paired && step.Status.undoable() && step.belongsTo(agents)
		if l.hasSideEffect(step) && !gone && !goes {
			l.needs.Keep(l.held, i)
		}
	}
	order, err := l.needs.Order()
	return slices.DeleteFunc(order, func(i int) bool { return !l.steps[i].belongsTo(agents) }), err
}

func (l *Log) endRollback() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = nil
}
