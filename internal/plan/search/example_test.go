package search_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleSolve() {
	// Two errands cost 2 and 3 apart, or 4 together.
	t := &task.Task{
		Vars: []task.Var{{Size: 2}, {Size: 2}}, Start: []int32{0, 0},
		Tests: []task.Test{{Var: 0, Val: 1}, {Var: 1, Val: 1}}, Goal: []int32{0, 1},
		Actions: []task.Action{
			{ID: 0, Cost: 2, Effects: []task.Effect{{Var: 0, Val: 1}}},
			{ID: 1, Cost: 3, Effects: []task.Effect{{Var: 1, Val: 1}}},
			{ID: 2, Cost: 4, Effects: []task.Effect{{Var: 0, Val: 1}, {Var: 1, Val: 1}}},
		},
	}
	t.Link()
	r := search.Solve(t, work.NewMeter(context.Background(), 1<<20), search.Unlimited, search.Tuning{})
	fmt.Println(r.Plan, r.Cost, r.Proven())
	// Output: [2] 4 true
}
