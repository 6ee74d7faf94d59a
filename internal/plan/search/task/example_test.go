package task_test

import (
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/task"
)

func ExampleTask_Reduce() {
	// The second action is a dearer twin of the first, and the third is idle.
	t := &task.Task{
		Vars: []task.Var{{Size: 2}, {Size: 2}}, Start: []int32{0, 0},
		Tests: []task.Test{{Var: 0, Val: 1}}, Goal: []int32{0},
		Actions: []task.Action{
			{ID: 0, Cost: 1, Effects: []task.Effect{{Var: 0, Val: 1}}},
			{ID: 1, Cost: 2, Effects: []task.Effect{{Var: 0, Val: 1}}},
			{ID: 2, Cost: 1, Effects: []task.Effect{{Var: 1, Val: 1}}},
		},
	}
	t.Link()
	small := t.Reduce()
	fmt.Println(len(small.Vars), len(small.Actions), small.Actions[0].ID)
	// Output: 1 1 0
}
