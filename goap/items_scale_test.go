package goap_test

import (
	"fmt"
	"testing"
)

// BenchmarkItems plans for many items, on a planner that is already compiled. The gap
// is the part of the cost by which the plan may miss the cheapest.
func BenchmarkItems(b *testing.B) {
	for _, n := range []int{200, 1000, 5000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			blocked := itemShape{name: "no-plan-blacklisted", task: newFleet(n).midway().task}
			short := itemShape{name: "no-plan-budget", task: newFleet(n).reinstall(false).budgeted(n - 1).task}
			for _, shape := range append(itemShapes(n), blocked, short) {
				b.Run(shape.name, func(b *testing.B) {
					p := shape.planner(b)
					b.ReportAllocs()
					for b.Loop() {
						if plan, err := shape.planOn(p); err == nil {
							b.ReportMetric(100*(1-plan.LowerBound/plan.Objective), "gap-%")
						}
					}
				})
			}
		})
	}
}
