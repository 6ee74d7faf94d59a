// Package rollback orders steps for undoing. The step function and package saga share it.
package rollback

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Needs lists, for each step, the steps that it depends on. Steps are numbered in the order in which they happened.
type Needs [][]int

// ErrCycle means that steps depend on each other, so that none of them can be undone first.
var ErrCycle = errors.New("steps depend on each other in a cycle")

// Order returns every step, each before the steps that it depends on.
// Where all steps depend only on earlier ones, that is the latest first.
func (n Needs) Order() ([]int, error) {
	order := make([]int, len(n))
	if n.pointBack() {
		for i := range order {
			order[i] = len(n) - 1 - i
		}
		return order, nil
	}

	g := simple.NewDirectedGraph()
	for step := range n {
		g.AddNode(simple.Node(step))
	}
	for step, needs := range n {
		for _, need := range needs {
			if need == step {
				return nil, ErrCycle
			}
			g.SetEdge(simple.Edge{F: simple.Node(step), T: simple.Node(need)})
		}
	}
	sorted, err := topo.SortStabilized(g, func(nodes []graph.Node) {
		slices.SortFunc(nodes, func(a, b graph.Node) int { return cmp.Compare(b.ID(), a.ID()) })
	})
	if err != nil {
		return nil, ErrCycle
	}
	for i, node := range sorted {
		order[i] = int(node.ID())
	}
	return order, nil
}

// Keep marks step in kept, with everything that it depends on. It does not look past a step that is already marked.
func (n Needs) Keep(kept []bool, step int) {
	for stack := []int{step}; len(stack) > 0; {
		step, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if !kept[step] {
			kept[step] = true
			stack = append(stack, n[step]...)
		}
	}
}

func (n Needs) pointBack() bool {
	for step, needs := range n {
		if slices.ContainsFunc(needs, func(need int) bool { return need >= step }) {
			return false
		}
	}
	return true
}
