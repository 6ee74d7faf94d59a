package search

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// switches is a task of n switches, all to be turned on, in any order.
func switches(n int32) *task.Task {
	t := &task.Task{Start: make([]int32, n)}
	for v := range n {
		t.Vars, t.Tests, t.Goal = append(t.Vars, task.Var{Size: 2}), append(t.Tests, task.Test{Var: v, Val: 1}), append(t.Goal, v)
		t.Actions = append(t.Actions, task.Action{ID: v, Cost: 1, Effects: []task.Effect{{Var: v, Val: 1}}})
	}
	t.Link()
	return t
}

// fill searches blindly until it has stored the given number of one-word states.
// It returns the bytes for each beyond that word: on the heap, and on the meter.
func fill(states int32) (heap, metered float64) {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	t, before := switches(40), inUse()
	meter := work.NewMeter(context.Background(), 1<<40)
	a := newAstar(&searchContext{task: t, meter: meter, space: newSpace(t), best: &Result{Cost: task.Infinite}, expanded: new(int)}, nil)
	for a.nodes.count < states {
		a.run(meter.Spent + 100_000)
	}
	return (inUse()-before)/float64(a.nodes.count) - 8, float64(meter.Bytes)/float64(a.nodes.count) - 8
}

// justGrown is a number of states at which the hash table has just doubled.
const justGrown = 3<<16 + 100

func TestAStoredStateTakesAtMost64BytesAndTheMeterKnowsThem(t *testing.T) {
	heap, metered := fill(justGrown)
	assert.LessOrEqual(t, heap, 64.0)
	assert.InEpsilon(t, heap, metered, 0.1)
}

func BenchmarkBytesPerState(b *testing.B) {
	var heap float64
	for b.Loop() {
		heap, _ = fill(4 * justGrown)
	}
	b.ReportMetric(heap, "B/state")
}
