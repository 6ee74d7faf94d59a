package search

import "github.com/goapher/goapher/internal/search/task"

// guide is the best of the estimates that take only a few look-ups.
type guide struct {
	version int32
}

func (g *guide) estimate(state []int32) int64 { return 0 }

func (g *guide) estimateAfter(state []int32, a *task.Action) int64 { return 0 }
