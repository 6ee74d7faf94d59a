// Package knapsack finds good answers to multiple-choice knapsack problems: take one
// option of each group, at the least cost, such that their uses fit the limits.
//
// Products are converted before they are added. That forbids a fused multiply-add,
// which only some machines have.
package knapsack

import "slices"

// Problem asks for one option of each group.
type Problem struct {
	Groups [][]Option
	Limits []float64
}

// Option has a cost, and uses an amount of each resource.
type Option struct {
	Cost float64
	Uses []float64
}

// Add appends an option to a group, unless that has one which is as good in
// every way. It reports whether it did.
func (p *Problem) Add(group int, o Option) bool {
	if slices.ContainsFunc(p.Groups[group], func(known Option) bool { return known.Cost <= o.Cost && fits(known.Uses, o.Uses) }) {
		return false
	}
	p.Groups[group] = append(p.Groups[group], o)
	return true
}

func (o Option) weight(prices []float64) float64 { return o.Cost + dot(o.Uses, prices) }

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func fits(uses, room []float64) bool {
	for r, use := range uses {
		if use > room[r] {
			return false
		}
	}
	return true
}

// addTo adds amounts, times a sign, to sum.
func addTo(sum []float64, sign float64, amounts []float64) {
	for r, amount := range amounts {
		sum[r] += float64(sign * amount)
	}
}

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
