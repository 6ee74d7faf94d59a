package flow

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// openings returns a demand for each supply that must be opened: a counter that only falls, or only rises, and a test
// that does not pass at the start but that all who draw on it need. Whatever makes that test pass yields the whole supply.
func openings(t *task.Task) (list []demand) {
	writers := t.Writers()
	for v := range int32(len(t.Vars)) {
		if c := t.Vars[v].Counter; c == nil || c.Level == nil {
			continue
		}
		supply, draws := supplyOf(t, v, writers.At(v))
		if !(supply > 0) || math.IsInf(supply, 0) {
			continue
		}
		for _, id := range t.CommonNeeds(writers.At(v), nil, nil) {
			if t.Initially(id) {
				continue
			}
			d := newDemand(t, v, func(int32) float64 { return 0 }, 0)
			for a := range t.Actions {
				d.yields[a] = float64(supply * one(slices.Contains(t.Actions[a].Gives, id)))
			}
			for i, a := range writers.At(v) {
				d.yields[a] -= draws[i]
			}
			list = append(list, d)
		}
	}
	return list
}

// supplyOf returns how far a counter can move from the start, and the least that each of its writers moves it. It
// returns 0 if they do not all move it the same way.
func supplyOf(t *task.Task, v int32, writers []int32) (supply float64, draws []float64) {
	var all task.Interval
	for _, a := range writers {
		by := change(t, &t.Actions[a], v)
		if by.Empty() {
			by = task.Interval{}
		}
		all, draws = all.With(by.Lo).With(by.Hi), append(draws, min(math.Abs(by.Lo), math.Abs(by.Hi)))
	}
	c := t.Vars[v].Counter
	switch start := c.Level(t.Start[v]); {
	case all.Hi == 0:
		supply = start - c.Range.Lo
	case all.Lo == 0:
		supply = c.Range.Hi - start
	}
	// The margin is for decimals, which the counter adds exactly and floats do not.
	return supply * (1 + 1e-10), draws
}
