package relax_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleGraph_Cut() {
	// Two errands cost 2 and 3: hmax sees the dearer, and LM-cut both.
	t := &task.Task{
		Vars: []task.Var{{Size: 2}, {Size: 2}}, Start: []int32{0, 0},
		Tests: []task.Test{{Var: 0, Val: 1}, {Var: 1, Val: 1}}, Goal: []int32{0, 1},
		Actions: []task.Action{{Effects: []task.Effect{{Var: 0, Val: 1}}}, {Effects: []task.Effect{{Var: 1, Val: 1}}}},
	}
	t.Link()
	g, costs := relax.New(t, work.NewMeter(context.Background(), 1<<20)), []int64{2, 3}
	cut, _ := g.Cut(t.Start, t.Goal, costs, nil, task.Infinite)
	fmt.Println(g.Max(t.Start, t.Goal, costs), cut)
	// Output: 3 5
}
