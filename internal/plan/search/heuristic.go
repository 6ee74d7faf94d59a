package search

import (
	"github.com/goapher/goapher/internal/plan/search/flow"
	"github.com/goapher/goapher/internal/plan/search/pattern"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// heuristic is the best of the estimates that take only a few look-ups. Either may
// be nil.
type heuristic struct {
	tables  *pattern.Tables
	balance *flow.Balance
}

func (g *heuristic) estimate(state []int32) (h int64) {
	if g.tables != nil {
		h = g.tables.Estimate(state)
	}
	if g.balance != nil {
		h = max(h, g.balance.Estimate(state, nil))
	}
	return h
}

// estimateAfter is for a child of the state last estimated.
func (g *heuristic) estimateAfter(state []int32, a *task.Action) (h int64) {
	if g.tables != nil {
		h = g.tables.After(a)
	}
	if g.balance != nil {
		h = max(h, g.balance.Estimate(state, a.Effects))
	}
	return h
}
