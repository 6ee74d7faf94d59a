package causal

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/compile"
)

// Order deorders a plan. It returns the direct predecessors of each step, in ascending order.
func Order(d *compile.Domain, actions []*compile.Action) [][]int {
	after := make([][]int, len(actions))
	groups := map[int32]*accessGroup{}
	for i, a := range actions {
		for k, access := range accesses(d, a) {
			if groups[k] == nil {
				groups[k] = &accessGroup{}
			}
			after[i] = append(after[i], groups[k].join(i, access)...)
		}
	}
	reduceTransitively(after)
	return after
}

// access is the way in which a step touches a key: it reads it, or only writes
// the literal with that index, or does something that cannot be shared.
type access int32

const (
	reads     access = -1
	exclusive access = -2
)

func accesses(d *compile.Domain, a *compile.Action) map[int32]access {
	accesses := map[int32]access{}
	for _, t := range a.Needs {
		accesses[d.Tests[t].Key] = reads
	}
	for _, e := range a.Effects {
		if _, read := accesses[e.Key]; read || e.Add || !d.Keys[e.Key].Values[e.Index].Comparable() {
			accesses[e.Key] = exclusive
		} else {
			accesses[e.Key] = access(e.Index)
		}
	}
	return accesses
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
