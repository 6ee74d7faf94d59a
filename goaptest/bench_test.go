package goaptest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/peakheap"
)

// undoable has steps that each need the one before, set a key of their own, and have an undo.
func undoable(steps int) goaptest.Scenario {
	s := goaptest.Scenario{
		State: goap.State{"key0": true}, Goal: goals.GoalSpec{Conditions: goap.Conditions{fmt.Sprint("key", steps): true}},
	}
	for i := range steps {
		s.Actions = append(s.Actions, goap.ActionSpec{
			Name: fmt.Sprint("step", i+1), Compensate: neverCalled,
			Preconditions: goap.Conditions{fmt.Sprint("key", i): true}, Effects: goap.Effects{fmt.Sprint("key", i+1): true},
		})
	}
	return s
}

// BenchmarkGrowth grows a run tenfold: one that succeeds, and one whose last step fails, so that all is undone.
func BenchmarkGrowth(b *testing.B) {
	for _, steps := range []int{500, 5000} {
		s := undoable(steps)
		b.Run(fmt.Sprint("achieved-", steps), func(b *testing.B) {
			peakheap.Loop(b, func() { goaptest.Run(b, s, goaptest.Script{}).Status(graph.GoalAchieved) })
		})
		b.Run(fmt.Sprint("undone-", steps), func(b *testing.B) {
			script := goaptest.Script{Actions: goaptest.Replies{fmt.Sprint("step", steps): {goaptest.FailPermanently()}}}
			peakheap.Loop(b, func() { require.Len(b, goaptest.Run(b, s, script).Story.Result.Compensated, steps-1) })
		})
	}
}
