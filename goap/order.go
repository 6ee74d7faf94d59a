package goap

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

// Dependencies returns, for each step, the earlier steps that it must follow,
// in ascending order and without those that the others imply. Steps may run in
// any order that respects them, and unordered steps may run at once.
//
// A step follows another if either writes a key that the other reads or writes,
// unless both only write the same literal. In a plan that was decoded rather
// than planned, each step follows the one before.
func (p *Plan) Dependencies() [][]int {
	after := make([][]int, len(p.Steps))
	actions := p.actions()
	if actions == nil {
		for i := 1; i < len(after); i++ {
			after[i] = []int{i - 1}
		}
		return after
	}
	turns := map[int32]*turn{}
	for i, a := range actions {
		for k, access := range p.planner.accesses(a) {
			if turns[k] == nil {
				turns[k] = &turn{}
			}
			after[i] = append(after[i], turns[k].join(i, access)...)
		}
	}
	dropImplied(after)
	return after
}

// access is the way in which a step touches a key: it reads it, or only writes
// the literal with that index, or does something that cannot be shared.
type access int32

const (
	reads     access = -1
	exclusive access = -2
)

func (p *Planner) accesses(a *action) map[int32]access {
	accesses := map[int32]access{}
	for _, t := range a.needs {
		accesses[p.tests[t].key] = reads
	}
	for _, e := range a.effects {
		if _, read := accesses[e.key]; read || e.add || !p.keys[e.key].values[e.index].comparable() {
			accesses[e.key] = exclusive
		} else {
			accesses[e.key] = access(e.index)
		}
	}
	return accesses
}

// turn is the steps that share a key at some point of a plan, and those that had
// it before them.
type turn struct {
	access          access
	steps, previous []int
}

// join adds a step, and returns those that it must follow.
func (t *turn) join(step int, a access) []int {
	if a != t.access || a == exclusive {
		*t = turn{access: a, previous: t.steps}
	}
	t.steps = append(t.steps, step)
	return t.previous
}

// dropImplied reduces a graph whose edges all lead to lower numbers.
func dropImplied(after [][]int) {
	implied := make([]int, len(after)) // for step i, where it holds i+1
	var stack []int
	for i, steps := range after {
		slices.Sort(steps)
		var direct []int
		for _, step := range slices.Backward(steps) {
			if implied[step] == i+1 {
				continue
			}
			direct, implied[step] = append(direct, step), i+1
			for stack = append(stack, step); len(stack) > 0; {
				last := len(stack) - 1
				earlier := after[stack[last]]
				stack = stack[:last]
				for _, s := range earlier {
					if s >= steps[0] && implied[s] != i+1 {
						implied[s], stack = i+1, append(stack, s)
					}
				}
			}
		}
		slices.Reverse(direct)
		after[i] = direct
	}
}

// Graph returns the [Plan.Dependencies] for gonum's graph packages. The ID of a
// node is the index of its step, and edges lead from earlier steps to later.
func (p *Plan) Graph() graph.Directed {
	g := simple.NewDirectedGraph()
	for i, earlier := range p.Dependencies() {
		g.AddNode(simple.Node(i))
		for _, j := range earlier {
			g.SetEdge(simple.Edge{F: simple.Node(j), T: simple.Node(i)})
		}
	}
	return g
}

// CriticalPath returns the dearest chain of steps in which each must follow the
// one before; of equally dear chains, the longest. If costs are durations, it
// is what the plan takes however many steps run at once.
func (p *Plan) CriticalPath() []int {
	type chain struct {
		cost         float64
		length, last int
	}
	longer := func(a, b chain) bool { return a.cost > b.cost || a.cost == b.cost && a.length > b.length }
	var best chain
	upTo, previous := make([]chain, len(p.Steps)), make([]int, len(p.Steps))
	for i, earlier := range p.Dependencies() {
		var before chain
		for _, j := range earlier {
			if longer(upTo[j], before) {
				before = upTo[j]
			}
		}
		previous[i], upTo[i] = before.last, chain{decimalSum(before.cost, p.Steps[i].Cost), before.length + 1, i}
		if longer(upTo[i], best) {
			best = upTo[i]
		}
	}
	steps := make([]int, best.length)
	for i, step := best.length-1, best.last; i >= 0; i, step = i-1, previous[step] {
		steps[i] = step
	}
	return steps
}
