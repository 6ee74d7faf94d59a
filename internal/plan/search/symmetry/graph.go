package symmetry

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// graph is a task as a graph with kinds of vertices and of edges. Its automorphisms are the task's symmetries.
//
// The vertices are the facts, then the variables, then the actions and the goal. A counter has too many values for that,
// so its tests and effects are kinds of edges to the variable, and its facts have no edges. They are kept in order of level.
type graph struct {
	task  *task.Task
	meter *work.Meter
	first []int32
	kinds []int32
	// arcs holds those of vertex v from starts[v] on, in both directions.
	arcs   []arc
	starts []int32
	// byLevel lists the values of each counter that may be exchanged with another.
	byLevel [][]int32

	names map[string]int32 // of the kinds
	sets  map[*task.Set]int32
	maps  map[*task.Map]int32
}

type arc struct{ to, kind int32 }

// The kinds that need no name.
const (
	factKind int32 = iota
	variableKind
	valueArc
	needArc
	effectArc
	namedKinds
)

// newGraph returns nil if the meter reaches limit first.
func newGraph(t *task.Task, meter *work.Meter, limit int64) *graph {
	g := &graph{
		task: t, meter: meter, first: t.Facts(), byLevel: make([][]int32, len(t.Vars)),
		names: map[string]int32{}, sets: map[*task.Set]int32{}, maps: map[*task.Map]int32{},
	}
	g.kinds = make([]int32, int(g.facts())+len(t.Vars)+len(t.Actions)+1)
	type edge struct{ from, to, kind int32 }
	var edges []edge
	link := func(from, to, kind int32) { edges = append(edges, edge{from, to, kind}) }
	for v := range int32(len(t.Vars)) {
		g.addVariable(v, link)
	}
	for i, a := range append(slices.Clip(t.Actions), task.Action{Needs: t.Goal, Cost: -1}) {
		if meter.Spent+int64(60*len(edges)) > limit {
			return nil
		}
		g.addAction(g.facts()+int32(len(t.Vars)+i), &a, link)
	}
	g.starts, g.arcs = make([]int32, len(g.kinds)+2), make([]arc, 2*len(edges))
	for _, e := range edges {
		g.starts[e.from+2]++
		g.starts[e.to+2]++
	}
	for v := 2; v < len(g.starts); v++ {
		g.starts[v] += g.starts[v-1]
	}
	for _, e := range edges {
		g.arcs[g.starts[e.from+1]], g.arcs[g.starts[e.to+1]] = arc{e.to, e.kind}, arc{e.from, e.kind}
		g.starts[e.from+1]++
		g.starts[e.to+1]++
	}
	meter.Spend(20 * (len(edges) + len(g.kinds)))
	return g
}

func (g *graph) facts() int32 { return g.first[len(g.task.Vars)] }

func (g *graph) around(v int32) []arc { return g.arcs[g.starts[v]:g.starts[v+1]] }

// kind returns the same number for the same description, and no other.
func (g *graph) kind(what byte, numbers ...uint64) int32 {
	name := []byte{what}
	for _, n := range numbers {
		name = binary.AppendUvarint(name, n)
	}
	g.meter.Spend(20 + 4*len(numbers))
	kind, known := g.names[string(name)]
	if !known {
		kind = namedKinds + int32(len(g.names))
		g.names[string(name)] = kind
	}
	return kind
}

func (g *graph) unique() int32 { return g.kind('u', uint64(len(g.names))) }

func (g *graph) addVariable(v int32, link func(from, to, kind int32)) {
	vertex, counter := g.facts()+v, g.task.Vars[v].Counter
	switch {
	case counter == nil:
		g.kinds[vertex] = variableKind
		for fact := g.first[v]; fact < g.first[v+1]; fact++ {
			link(vertex, fact, valueArc)
		}
	case counter.Open || counter.Level == nil:
		g.kinds[vertex] = g.unique()
	default:
		values := make([]int32, g.task.Vars[v].Size)
		for i := range values {
			values[i] = int32(i)
		}
		slices.SortFunc(values, func(a, b int32) int { return cmp.Compare(counter.Level(a), counter.Level(b)) })
		g.byLevel[v] = values
		g.kinds[vertex] = g.describe('v', v, func(value int32) uint64 { return g.level(v, value) })
	}
}

// level returns a counter's value in a form that is the same for every counter.
func (g *graph) level(v, value int32) uint64 {
	return math.Float64bits(g.task.Vars[v].Counter.Level(value))
}

// describe returns the kind of a function on a counter's values.
func (g *graph) describe(what byte, v int32, of func(value int32) uint64) int32 {
	if g.byLevel[v] == nil {
		return g.unique()
	}
	numbers := make([]uint64, len(g.byLevel[v]))
	for i, value := range g.byLevel[v] {
		numbers[i] = of(value)
	}
	return g.kind(what, numbers...)
}

func (g *graph) addAction(vertex int32, a *task.Action, link func(from, to, kind int32)) {
	g.kinds[vertex] = g.kind('a', uint64(a.Cost))
	for _, id := range a.Needs {
		switch test := g.task.Tests[id]; {
		case g.task.Vars[test.Var].Counter != nil:
			link(vertex, g.facts()+test.Var, g.testKind(test))
		case test.Set == nil:
			link(vertex, g.first[test.Var]+test.Val, needArc)
		default:
			link(vertex, g.facts()+test.Var, needArc) // which tells a test that nothing passes from none
			for value, passes := range test.Set.Has {
				if passes {
					link(vertex, g.first[test.Var]+int32(value), needArc)
				}
			}
		}
	}
	for _, e := range a.Effects {
		if g.task.Vars[e.Var].Counter == nil {
			link(vertex, g.first[e.Var]+e.Val, effectArc)
		} else {
			link(vertex, g.facts()+e.Var, g.effectKind(e))
		}
	}
}

func (g *graph) testKind(test task.Test) int32 {
	if _, known := g.sets[test.Set]; !known {
		g.sets[test.Set] = g.describe('t', test.Var, func(value int32) uint64 {
			if test.Passes(value) {
				return 1
			}
			return 0
		})
	}
	return g.sets[test.Set]
}

func (g *graph) effectKind(e task.Effect) int32 {
	switch _, known := g.maps[e.Map]; {
	case e.Map == nil && g.byLevel[e.Var] == nil:
		return g.kind('n', uint64(e.Val))
	case e.Map == nil:
		return g.kind('s', g.level(e.Var, e.Val))
	case !known:
		g.maps[e.Map] = g.describe('m', e.Var, func(value int32) uint64 { return g.level(e.Var, e.After(value)) })
	}
	return g.maps[e.Map]
}

// keeps reports whether a permutation of the vertices is an automorphism.
func (g *graph) keeps(image []int32) bool {
	order := func(a, b arc) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind)) }
	var moved, there []arc
	for v := range int32(len(image)) {
		if image[v] == v { // an edge to a vertex that moves is checked from there
			continue
		}
		moved, there = moved[:0], append(there[:0], g.around(image[v])...)
		for _, a := range g.around(v) {
			moved = append(moved, arc{image[a.to], a.kind})
		}
		slices.SortFunc(moved, order)
		slices.SortFunc(there, order)
		g.meter.Spend(10 + 30*len(moved))
		if g.kinds[v] != g.kinds[image[v]] || !slices.Equal(moved, there) {
			return false
		}
	}
	return true
}
