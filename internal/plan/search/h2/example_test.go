package h2_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/h2"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleFind() {
	// Each switch turns the other off, so the goal of both never holds.
	t := &task.Task{
		Vars: []task.Var{{Size: 2}, {Size: 2}}, Start: []int32{0, 0},
		Tests: []task.Test{{Var: 0, Val: 1}, {Var: 1, Val: 1}}, Goal: []int32{0, 1},
		Actions: []task.Action{
			{Effects: []task.Effect{{Var: 0, Val: 1}, {Var: 1, Val: 0}}},
			{Effects: []task.Effect{{Var: 0, Val: 0}, {Var: 1, Val: 1}}},
		},
	}
	t.Link()
	pairs := h2.Find(t, work.NewMeter(context.Background(), 1<<20), 1<<20)
	fmt.Println(pairs.Possible(int32(len(t.Actions))))
	// Output: false
}
