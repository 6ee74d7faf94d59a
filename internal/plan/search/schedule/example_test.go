package schedule_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/schedule"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Actions 0 and 1 each need what action 2 gives.
func ExampleInterleave() {
	t := &task.Task{Start: make([]int32, 3), Goal: []int32{0, 1}}
	for v, needs := range [][]int32{{2}, {2}, nil} {
		t.Vars, t.Tests = append(t.Vars, task.Var{Size: 2}), append(t.Tests, task.Test{Var: int32(v), Val: 1})
		t.Actions = append(t.Actions, task.Action{Needs: needs, Effects: []task.Effect{{Var: int32(v), Val: 1}}})
	}
	factors, meter := t.Factor(3, 1), work.NewMeter(context.Background(), 1<<20)
	fmt.Println(schedule.Interleave(t, factors, [][]int32{{0}, {1}, {2}}, meter))
	fmt.Println(schedule.Interleave(t, factors, [][]int32{{0}, {1}}, meter))
	// Output:
	// [2 0 1] [] true
	// [] [2] false
}
