package flow

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// demand says that an amount which depends on one variable must reach target.
type demand struct {
	variable int32
	amount   func(val int32) float64
	target   float64
	yields   []float64 // the most that each action adds to the amount
	listed   []float64 // the lack at each listed value
}

// lack returns what the amount is short of its target, less a margin for rounding.
func (d *demand) lack(val int32) float64 {
	amount := d.amount(val)
	return d.target - amount - float64(1e-9*(math.Abs(d.target)+math.Abs(amount)))
}

func newDemand(t *task.Task, v int32, amount func(val int32) float64, target float64) demand {
	return demand{variable: v, amount: amount, target: target, yields: make([]float64, len(t.Actions))}
}

func demands(t *task.Task) []demand {
	var list []demand
	for v := range int32(len(t.Vars)) {
		c := t.Vars[v].Counter
		if c == nil || c.Level == nil {
			continue
		}
		end := allowed(t, t.Goal, v)
		up := newDemand(t, v, c.Level, end.Lo)
		down := newDemand(t, v, func(val int32) float64 { return -c.Level(val) }, -end.Hi)
		for a := range t.Actions {
			if change := change(t, &t.Actions[a], v); !change.Empty() {
				up.yields[a], down.yields[a] = change.Hi, -change.Lo
			}
		}
		list = append(list, up, down)
	}
	for _, i := range t.Goal {
		if test := t.Tests[i]; t.Vars[test.Var].Counter == nil {
			met := newDemand(t, test.Var, func(val int32) float64 { return one(test.Passes(val)) }, 1)
			for a := range t.Actions {
				met.yields[a] = one(slices.Contains(t.Actions[a].Gives, i))
			}
			list = append(list, met)
		}
	}
	unbounded := func(x float64) bool { return math.IsInf(x, 0) || math.IsNaN(x) }
	return slices.DeleteFunc(list, func(d demand) bool { return unbounded(d.target) || slices.ContainsFunc(d.yields, unbounded) })
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// allowed returns the levels of counter v at which the tests may pass.
func allowed(t *task.Task, tests []int32, v int32) task.Interval {
	levels := t.Vars[v].Counter.Range
	for _, i := range tests {
		if test := t.Tests[i]; test.Var == v {
			levels = levels.Within(test.Set.Range)
		}
	}
	return levels
}

// change returns the differences that a can make to counter v.
func change(t *task.Task, a *task.Action, v int32) task.Interval {
	i := slices.IndexFunc(a.Effects, func(e task.Effect) bool { return e.Var == v })
	switch {
	case i < 0:
		return task.Interval{}
	case a.Effects[i].Map != nil:
		return a.Effects[i].Map.Change
	}
	from, to := allowed(t, a.Needs, v), t.Vars[v].Counter.Level(a.Effects[i].Val)
	return task.Interval{Lo: to - from.Hi, Hi: to - from.Lo}
}
