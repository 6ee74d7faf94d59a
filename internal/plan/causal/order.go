package causal

import (
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/compile"
)

// Order deorders a plan. It returns the direct predecessors of each step, in ascending order.
func (p *Plan) Order() [][]int {
	after := p.dependencies(p.Capacity)
	if slices.ContainsFunc(p.Steps, func(s Step) bool { return len(s.Finds) > 0 }) {
		for i, premises := range p.premises(after) {
			if p.Steps[i].Commits {
				after[i] = append(after[i], slices.DeleteFunc(premises, func(finder int) bool { return finder > i })...)
			}
		}
	}
	reduceTransitively(after)
	return after
}

// dependencies returns, for each step, the earlier ones that it conflicts with on a key.
func (p *Plan) dependencies(capacity map[string]float64) [][]int {
	after := make([][]int, len(p.Steps))
	groups := make([]accessGroup, len(p.Domain.Keys))
	var touched []keyAccess
	for i, step := range p.Steps {
		touched = accesses(touched[:0], p.Domain, step.Action, capacity)
		for _, t := range touched {
			after[i] = append(after[i], groups[t.key].join(i, t.access)...)
		}
	}
	return after
}

// Conflicts returns a function that reports whether steps of two actions must follow each other, for a key that they share.
func Conflicts(d *compile.Domain, capacity map[string]float64) func(a, b int32) bool {
	var first, second []keyAccess
	return func(a, b int32) bool {
		first, second = accesses(first[:0], d, &d.Actions[a], capacity), accesses(second[:0], d, &d.Actions[b], capacity)
		return slices.ContainsFunc(first, func(x keyAccess) bool {
			return slices.ContainsFunc(second, func(y keyAccess) bool { return x.key == y.key && (x.access != y.access || x.access == exclusive) })
		})
	}
}

// access is the way in which a step touches a key: it reads it, or only adds to it within a capacity, or only writes
// the literal with that index, or does something that cannot be shared.
type access int32

const (
	reads     access = -1
	exclusive access = -2
	adds      access = -3
)

type keyAccess struct {
	key int32
	access
}

// accesses appends how an action touches each of its keys.
func accesses(touched []keyAccess, d *compile.Domain, a *compile.Action, capacity map[string]float64) []keyAccess {
	for _, t := range a.Needs {
		touched = append(touched, keyAccess{d.Tests[t].Key, reads})
	}
	for _, e := range a.Effects {
		key := &d.Keys[e.Key]
		_, bounded := capacity[key.Name]
		i, read := slices.BinarySearchFunc(touched[:len(a.Needs)], key.Name, func(t keyAccess, name string) int {
			return strings.Compare(d.Keys[t.key].Name, name)
		})
		switch {
		case read:
			touched[i].access = exclusive
		case e.Add && bounded && !key.Adds[e.Index].HasFloor && !key.Adds[e.Index].HasCeiling:
			touched = append(touched, keyAccess{e.Key, adds})
		case e.Add || !key.Values[e.Index].Comparable():
			touched = append(touched, keyAccess{e.Key, exclusive})
		default:
			touched = append(touched, keyAccess{e.Key, access(e.Index)})
		}
	}
	return touched
}

// accessGroup is the steps that share a key at some point of a plan, and those that had
// it before them.
type accessGroup struct {
	access          access
	steps, previous []int
}

// join adds a step, and returns those that it must follow.
func (g *accessGroup) join(step int, a access) []int {
	if a != g.access || a == exclusive {
		*g = accessGroup{access: a, previous: g.steps}
	}
	g.steps = append(g.steps, step)
	return g.previous
}

// reduceTransitively reduces a graph whose edges all lead to lower numbers.
func reduceTransitively(after [][]int) {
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
