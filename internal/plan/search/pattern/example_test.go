package pattern_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/pattern"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleLearner() {
	// A door takes 3 to open, and first a key that takes 2 to fetch.
	t := &task.Task{
		Vars: []task.Var{{Size: 2}, {Size: 2}}, Start: []int32{0, 0},
		Tests: []task.Test{{Var: 0, Val: 1}, {Var: 1, Val: 1}}, Goal: []int32{1},
		Actions: []task.Action{
			{Cost: 2, Effects: []task.Effect{{Var: 0, Val: 1}}},
			{Cost: 3, Needs: []int32{0}, Effects: []task.Effect{{Var: 1, Val: 1}}},
		},
	}
	t.Link()
	const effort = 1 << 20
	learner, samples := pattern.NewLearner(t, nil, work.NewMeter(context.Background(), 1<<20)), [][]int32{t.Start}
	learner.Grow(samples, effort)
	tables, _ := learner.Share(samples, effort, 2*effort)
	fmt.Println(tables.Estimate(t.Start), tables.After(&t.Actions[0]))
	// Output: 5 3
}
