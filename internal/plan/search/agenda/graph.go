package agenda

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// none stands for no action, test or goal.
const none = -1

// never is the distance to what cannot be reached.
var never = math.Inf(1)

// graph holds the ways in which each variable can change, and how far that leaves each value from passing a test.
type graph struct {
	task    *task.Task
	meter   *work.Meter
	actions []action
	// edges lists, for each fact, the actions that need it and change its variable. After the facts come the variables,
	// with the actions that change them from more than one value. reverse lists edges by the fact that they lead to.
	first          []int32
	edges, reverse [][]edge
	// distances has, for each test that has been needed, the length of the shortest way from each value.
	distances [][]float64
	goalOf    []int32 // by variable: a test of the goal, or none
	writers   []int32 // by variable: how many actions change it
	// unit is the mean cost of the actions that have one.
	unit float64
}

type action struct {
	needs []need // those that take the most to meet come first
	// length is its cost, raised so that no step looks free.
	length float64
	// stakes are its effects that set a variable of the goal.
	stakes []task.Effect
	// prevails says that it needs something which it does not change.
	prevails bool
}

type need struct {
	test, variable int32
	value          int32 // or none, if the test has a set
	changed        bool
}

type edge struct{ action, value int32 }

func newGraph(t *task.Task, meter *work.Meter) *graph {
	g := &graph{
		task: t, meter: meter, first: t.Facts(), actions: make([]action, len(t.Actions)), distances: make([][]float64, len(t.Tests)),
		goalOf: slices.Repeat([]int32{none}, len(t.Vars)), writers: make([]int32, len(t.Vars)), unit: meanCost(t),
	}
	for _, test := range t.Goal {
		g.goalOf[t.Tests[test].Var] = test
	}
	entangled := make([]float64, len(t.Vars)) // the mean number of needs of a variable's writers
	for i := range t.Actions {
		for _, e := range t.Actions[i].Effects {
			g.writers[e.Var]++
			entangled[e.Var] += (float64(len(t.Actions[i].Needs)) - entangled[e.Var]) / float64(g.writers[e.Var])
		}
	}
	slab := make([]need, 0, t.Size())
	for i := range t.Actions {
		slab = g.describe(i, slab[len(slab):])
		slices.SortStableFunc(slab, func(a, b need) int { return cmp.Compare(entangled[b.variable], entangled[a.variable]) })
	}
	g.edges = g.listEdges(func(from, to, a, _, value int32) (int32, edge) { return from, edge{a, value} })
	g.reverse = g.listEdges(func(_, to, a, value, _ int32) (int32, edge) { return to, edge{a, value} })
	meter.Spend(25 * t.Size())
	meter.Hold(32 * t.Size())
	return g
}

func meanCost(t *task.Task) float64 {
	var sum, count float64
	for i := range t.Actions {
		if cost := t.Actions[i].Cost; cost > 0 && cost < task.Infinite && !t.Actions[i].Closing {
			sum, count = sum+float64(cost), count+1
		}
	}
	return max(sum/max(count, 1), 1)
}

// describe fills in an action, whose needs it appends to an empty slice and returns.
func (g *graph) describe(i int, needs []need) []need {
	t, a := g.task, &g.actions[i]
	effects := t.Actions[i].Effects
	for _, id := range t.Actions[i].Needs {
		test := t.Tests[id]
		n := need{id, test.Var, test.Val, slices.ContainsFunc(effects, func(e task.Effect) bool { return e.Var == test.Var })}
		if test.Set != nil {
			n.value = none
		}
		needs, a.prevails = append(needs, n), a.prevails || !n.changed
	}
	for _, e := range effects {
		if g.goalOf[e.Var] != none && e.Map == nil {
			a.stakes = append(a.stakes, e)
		}
	}
	a.needs, a.length = needs, float64(t.Actions[i].Cost)+g.unit/16
	return needs
}

// listEdges groups the edges. file is given the lists in which one starts and ends, its action, and those two values.
func (g *graph) listEdges(file func(from, to, a, before, after int32) (list int32, _ edge)) [][]edge {
	t, facts := g.task, g.first[len(g.task.Vars)]
	each := func(visit func(list int32, e edge)) {
		for a := range int32(len(t.Actions)) {
			for _, e := range t.Actions[a].Effects {
				if t.Actions[a].Cost >= task.Infinite {
					break
				}
				from, to, before := facts+e.Var, facts+e.Var, int32(none)
				if t.Vars[e.Var].Counter == nil {
					to = g.first[e.Var] + e.Val
				}
				for _, n := range g.actions[a].needs {
					if n.variable == e.Var && n.value != none {
						from, before = g.first[e.Var]+n.value, n.value
					}
				}
				visit(file(from, to, a, before, e.Val))
			}
		}
	}
	sizes, total := make([]int, int(facts)+len(t.Vars)), 0
	each(func(list int32, _ edge) { sizes[list]++; total++ })
	lists, slab := make([][]edge, len(sizes)), make([]edge, total)
	for i, size := range sizes {
		lists[i], slab = slab[:0:size], slab[size:]
	}
	each(func(list int32, e edge) { lists[list] = append(lists[list], e) })
	return lists
}

// fromAny returns the edges of a variable that start at more than one value. Those of a counter all do.
func (g *graph) fromAny(v int32) []edge { return g.edges[g.first[len(g.task.Vars)]+v] }

// distance estimates the length of the steps that take a value to one that passes a test.
func (g *graph) distance(test, value int32) float64 {
	if table := g.distances[test]; int(value) < len(table) {
		return table[value]
	}
	return g.measure(test, value)
}

func (g *graph) measure(id, value int32) float64 {
	test := g.task.Tests[id]
	if g.tabulated(id) {
		g.distances[id] = g.shortestWays(test)
		return g.distances[id][value]
	}
	if test.Passes(value) {
		return 0
	}
	if g.task.Assumed(id) {
		return g.unit
	}
	gap, least := g.gap(test, value), never
	g.meter.Spend(10 * len(g.fromAny(test.Var)))
	for _, e := range g.fromAny(test.Var) {
		if gain := gap - g.gap(test, g.after(e.action, test.Var, value)); gain > 0 {
			least = min(least, float64(g.actions[e.action].length*math.Ceil(gap/gain)))
		}
	}
	return least
}

// tabulated reports whether a test has a table of distances.
func (g *graph) tabulated(test int32) bool {
	return g.task.Vars[g.task.Tests[test].Var].Counter == nil && !g.task.Assumed(test)
}

// gap returns how much a value lacks of passing a test that is not tabulated. It is 0 only for one that passes.
func (g *graph) gap(test task.Test, value int32) float64 {
	counter := g.task.Vars[test.Var].Counter
	switch {
	case test.Passes(value):
		return 0
	case counter == nil || counter.Level == nil:
		return 1
	}
	return max(test.Set.Range.Lo-counter.Level(value), counter.Level(value)-test.Set.Range.Hi, 1e-9)
}

// after returns the value that an action makes of a variable's.
func (g *graph) after(a, v, value int32) int32 {
	for _, e := range g.task.Actions[a].Effects {
		if e.Var == v {
			return e.After(value)
		}
	}
	return value
}

// shortestWays is Dijkstra's algorithm, backwards from the values that pass. It knows nothing of an edge's other needs,
// but for a small charge on each.
func (g *graph) shortestWays(test task.Test) []float64 {
	table := slices.Repeat([]float64{never}, int(g.task.Vars[test.Var].Size))
	var open frontier
	lower := func(value int32, distance float64) {
		if distance < table[value] {
			table[value] = distance
			heap.Push(&open, reached{distance, value})
		}
	}
	for value := range int32(len(table)) {
		if test.Passes(value) {
			lower(value, 0)
		}
	}
	for anywhere := never; len(open) > 0; {
		at := open[0]
		heap.Remove(&open, 0)
		if at.distance > table[at.value] {
			continue
		}
		edges := g.reverse[g.first[test.Var]+at.value]
		g.meter.Spend(60 + 3*len(edges))
		for _, e := range edges {
			a := &g.actions[e.action]
			distance := at.distance + a.length + float64(g.unit/16*float64(len(a.needs)))
			if e.value != none {
				lower(e.value, distance)
			} else if distance < anywhere {
				anywhere = distance
				for value := range int32(len(table)) {
					lower(value, distance)
				}
			}
		}
	}
	g.meter.Hold(8 * len(table))
	return table
}

type reached struct {
	distance float64
	value    int32
}

type frontier []reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(reached)) }
func (f *frontier) Pop() any          { *f = (*f)[:len(*f)-1]; return nil }
