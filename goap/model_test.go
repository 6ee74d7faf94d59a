package goap_test

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

// model is a small planning task with rules of its own, written without the
// planner's code, so that a plain search of it can judge the planner.
type model struct {
	kinds  []keyKind
	start  world
	moves  []move
	goal   []check
	soft   []bonus
	budget []int // for the first resources
	sparse bool  // zeros are left out of the start state
}

type keyKind int

const (
	flag  keyKind = iota
	color         // one of a few strings
	gauge         // a number that additions keep between 0 and gaugeMax
	tank          // the same up to tankMax: too many values to list
	tally         // a number that only rises, without limit
)

const (
	gaugeMax = 5
	tankMax  = 270
	tallyMax = 9 // no check tells greater tallies apart
)

// world is a node of the plain search.
type world struct {
	values [8]int16
	spent  [2]int8
	used   uint32 // the unsafe moves taken
}

type check struct {
	key, value int
	op         string
}

type change struct {
	key, value int
	add        bool
}

type move struct {
	needs            []check
	changes          []change
	cost, rate       float64
	uses             [2]int
	unsafe, excluded bool
}

type bonus struct {
	checks []check
	weight float64
}

func (w *world) meets(checks []check) bool {
	return !slices.ContainsFunc(checks, func(c check) bool {
		v := int(w.values[c.key])
		switch c.op {
		case "gte":
			return v < c.value
		case "lt":
			return v >= c.value
		case "not":
			return v == c.value
		case "one_of":
			return v != c.value && v != c.value+1
		}
		return v != c.value
	})
}

// step returns the world after move i, and whether the move is allowed.
func (m *model) step(w world, i int) (world, bool) {
	mv := &m.moves[i]
	if mv.excluded || !w.meets(mv.needs) || w.used>>i&1 != 0 {
		return w, false
	}
	if mv.unsafe {
		w.used |= 1 << i
	}
	for r, limit := range m.budget {
		if w.spent[r] += int8(mv.uses[r]); int(w.spent[r]) > limit {
			return w, false
		}
	}
	for _, c := range mv.changes {
		v := c.value
		if c.add {
			v = max(0, min(int(w.values[c.key])+v, m.ceiling(c.key)))
		}
		w.values[c.key] = int16(v)
	}
	return w, true
}

func (m *model) ceiling(key int) int {
	return [...]int{gauge: gaugeMax, tank: tankMax, tally: tallyMax}[m.kinds[key]]
}

func (m *model) weight(i int) float64 {
	if !slices.ContainsFunc(m.moves, func(mv move) bool { return mv.cost > 0 }) {
		return 1 / m.moves[i].rate
	}
	return m.moves[i].cost / m.moves[i].rate
}

// penalty returns what it costs to stop in w.
func (m *model) penalty(w world) (sum float64) {
	if !w.meets(m.goal) {
		return math.Inf(1)
	}
	for _, b := range m.soft {
		if !w.meets(b.checks) {
			sum += b.weight
		}
	}
	return sum
}

// replay returns the objective of a sequence of moves: infinite if it is no plan.
func (m *model) replay(steps []int) (sum float64) {
	w := m.start
	for _, i := range steps {
		var allowed bool
		if w, allowed = m.step(w, i); !allowed {
			return math.Inf(1)
		}
		sum += m.weight(i)
	}
	return sum + m.penalty(w)
}

// worlds is the graph of a model, for gonum: for each world, the least weight of
// the way to each next. World 0 is the start, and every plan ends in theEnd.
type worlds []map[int64]float64

const theEnd = -1

func (g worlds) From(id int64) graph.Nodes {
	var next []graph.Node
	if id != theEnd {
		for to := range g[id] {
			next = append(next, simple.Node(to))
		}
	}
	return iterator.NewOrderedNodes(next)
}

func (g worlds) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (g worlds) Weight(from, to int64) (weight float64, ok bool) {
	weight, ok = g[from][to]
	return weight, ok
}

// reachable lists the worlds, or returns nil if there are over most.
func (m *model) reachable(most int) (list []world, ids map[world]int64) {
	list, ids = []world{m.start}, map[world]int64{m.start: 0}
	for done := 0; len(list) <= most; done++ {
		if done == len(list) {
			return list, ids
		}
		for i := range m.moves {
			if next, allowed := m.step(list[done], i); allowed {
				if _, known := ids[next]; !known {
					ids[next], list = int64(len(list)), append(list, next)
				}
			}
		}
	}
	return nil, nil
}

// dijkstra returns the least objective, unless there are over most worlds, with
// the budget or without.
func (m *model) dijkstra(most int) (objective float64, ok bool) {
	list, ids := m.reachable(most)
	if rich := *m; list != nil && len(m.budget) > 0 {
		rich.budget = nil
		if more, _ := rich.reachable(most); more == nil {
			return 0, false
		}
	}
	if list == nil {
		return 0, false
	}
	g := make(worlds, len(list))
	for id, w := range list {
		g[id] = map[int64]float64{}
		if w.meets(m.goal) {
			g[id][theEnd] = m.penalty(w)
		}
		for i := range m.moves {
			if next, allowed := m.step(w, i); allowed {
				if known, ok := g[id][ids[next]]; !ok || m.weight(i) < known {
					g[id][ids[next]] = m.weight(i)
				}
			}
		}
	}
	return path.DijkstraFrom(simple.Node(0), g).WeightTo(theEnd), true
}

func keyName(key int) string    { return string(rune('a' + key)) }
func moveName(i int) string     { return string(rune('A' + i)) }
func resourceName(r int) string { return [...]string{"usd", "tokens"}[r] }

func moveIndexes(plan *goap.Plan) []int {
	steps := make([]int, len(plan.Steps))
	for i, s := range plan.Steps {
		steps[i] = int(s.Action[0] - 'A')
	}
	return steps
}

func (m *model) literal(key, value int) any {
	switch m.kinds[key] {
	case flag:
		return value == 1
	case color:
		return fmt.Sprint("color", value)
	}
	return value
}

func (m *model) conditions(checks []check) goap.Conditions {
	conditions := goap.Conditions{}
	for _, c := range checks {
		want := m.literal(c.key, c.value)
		switch c.op {
		case "gte":
			want = goap.Gte(float64(c.value))
		case "lt":
			want = goap.Lt(float64(c.value))
		case "not":
			want = goap.Not(want)
		case "one_of":
			want = goap.OneOf(want, m.literal(c.key, c.value+1))
		}
		conditions[keyName(c.key)] = want
	}
	return conditions
}

func (m *model) spec(i int) goap.ActionSpec {
	mv := &m.moves[i]
	a := goap.ActionSpec{
		Name: moveName(i), Preconditions: m.conditions(mv.needs), Effects: goap.Effects{}, Cost: mv.cost,
		Uses: goap.Resources{resourceName(0): float64(mv.uses[0]) / 10, resourceName(1): float64(mv.uses[1]) / 10},
	}
	if mv.unsafe {
		a.Qos = qos.ActionQos{MaxAttempts: 1}
	}
	for _, c := range mv.changes {
		switch add := goap.Add(float64(c.value)); {
		case !c.add:
			a.Effects[keyName(c.key)] = m.literal(c.key, c.value)
		case m.kinds[c.key] == tally:
			a.Effects[keyName(c.key)] = add
		default:
			a.Effects[keyName(c.key)] = add.Min(0).Max(float64(m.ceiling(c.key)))
		}
	}
	return a
}

// task returns the model as the planner takes it.
func (m *model) task() (t task) {
	t.state, t.goal = goap.State{}, m.conditions(m.goal)
	t.opts = goap.PlanOptions{Budget: goap.Resources{}, SuccessRates: map[string]float64{}}
	for key, kind := range m.kinds {
		if v := int(m.start.values[key]); v != 0 || kind == color || !m.sparse {
			t.state[keyName(key)] = m.literal(key, v)
		}
	}
	for i, mv := range m.moves {
		t.actions = append(t.actions, m.spec(i))
		if mv.excluded {
			t.opts.Exclude = append(t.opts.Exclude, moveName(i))
		}
		if mv.rate != 1 {
			t.opts.SuccessRates[moveName(i)] = mv.rate
		}
	}
	for r, limit := range m.budget {
		t.opts.Budget[resourceName(r)] = float64(limit) / 10
	}
	for i, b := range m.soft {
		t.opts.Soft = append(t.opts.Soft, goap.SoftGoal{Name: fmt.Sprint("wish", i), Conditions: m.conditions(b.checks), Weight: b.weight})
	}
	return t
}
