package schedule

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// none stands for no step.
const none = -1

// graph is a partial order on steps. It says nothing of the shared variables.
type graph struct {
	task       *task.Task
	factoring  *task.Factoring
	testsByVar task.Index
	steps      []int32 // the action of each, factor by factor
	edges      []edge
	outgoing   task.Index // the edges, by the step that they leave
}

// edge says that one step must come before another.
type edge struct {
	from, to     int32
	prerequisite bool // it gives something to another factor
}

func (g *graph) order(from, to int32, prerequisite bool) {
	if from != none && to != none && from != to {
		g.edges = append(g.edges, edge{from, to, prerequisite})
	}
}

func (g *graph) index() {
	g.outgoing = task.NewIndex(len(g.steps), func(add func(key, item int32)) {
		for i, e := range g.edges {
			add(e.from, int32(i))
		}
	})
}

func (g *graph) factorOf(step int32) int32 { return g.factoring.Home[g.steps[step]] }

// orderWithinFactors keeps the order of two steps of a factor if one writes a
// variable that the other mentions.
func (g *graph) orderWithinFactors() {
	writer := make([]int32, len(g.task.Vars)) // the nearest step that writes each
	pass := func(step int32, order func(writer int32)) {
		a, factor := &g.task.Actions[g.steps[step]], g.factorOf(step)
		for _, test := range a.Needs {
			if v := g.task.Tests[test].Var; g.factoring.Owner[v] == factor {
				order(writer[v])
			}
		}
		for _, e := range a.Effects {
			if g.factoring.Owner[e.Var] == factor {
				order(writer[e.Var])
				writer[e.Var] = step
			}
		}
	}
	fill(writer, none)
	for step := range int32(len(g.steps)) {
		pass(step, func(earlier int32) { g.order(earlier, step, false) })
	}
	fill(writer, none)
	for step := int32(len(g.steps)) - 1; step >= 0; step-- {
		pass(step, func(later int32) { g.order(step, later, false) })
	}
}

// orderAcrossFactors puts each step that needs something of another factor in the
// window where that holds. It returns tests that have no window: one for each step
// that needs any which are not yet covered.
func (g *graph) orderAcrossFactors() (missing []int32) {
	windows, reported := g.windows(), make([]bool, len(g.task.Tests))
	for step := range int32(len(g.steps)) {
		known := len(missing)
		for _, test := range g.task.Actions[g.steps[step]].Needs {
			switch w, owner := windows[test], g.factoring.Owner[g.task.Tests[test].Var]; {
			case owner == task.Shared || owner == g.factorOf(step):
			case w.opens:
				g.order(w.giver, step, true)
				g.order(step, w.undoer, false)
			case !reported[test]:
				reported[test], missing = true, append(missing, test)
			}
		}
		missing = missing[:min(len(missing), known+1)]
	}
	return missing
}

// window is the first stretch of its factor's plan in which a test passes.
type window struct {
	opens         bool
	giver, undoer int32 // none if it reaches to the start, or to the end
}

func (g *graph) windows() []window {
	t := g.task
	windows, state := make([]window, len(t.Tests)), slices.Clone(t.Start)
	for test := range windows {
		windows[test] = window{t.Initially(int32(test)), none, none}
	}
	for step, a := range g.steps {
		for _, e := range t.Actions[a].Effects {
			if g.factoring.Owner[e.Var] == task.Shared {
				continue
			}
			state[e.Var] = e.After(state[e.Var])
			for _, test := range g.testsByVar.At(e.Var) {
				switch w, passes := &windows[test], t.Tests[test].Passes(state[e.Var]); {
				case passes && !w.opens:
					w.opens, w.giver = true, int32(step)
				case !passes && w.opens && w.undoer == none:
					w.undoer = int32(step)
				}
			}
		}
	}
	return windows
}

func fill(s []int32, x int32) {
	for i := range s {
		s[i] = x
	}
}
