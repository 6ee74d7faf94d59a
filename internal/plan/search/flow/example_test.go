package flow_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/flow"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleBalance() {
	// The goal is 3 logs, and each costs 2 to chop.
	logs := &task.Counter{Level: func(val int32) float64 { return float64(val) }, Range: task.Interval{Hi: 3}}
	chop := &task.Map{To: []int32{1, 2, 3, 3}, Change: task.Interval{Hi: 1}}
	enough := &task.Set{Has: []bool{3: true}, Range: task.Interval{Lo: 3, Hi: 3}}
	t := &task.Task{
		Vars: []task.Var{{Size: 4, Counter: logs}}, Start: []int32{0},
		Tests: []task.Test{{Set: enough}}, Goal: []int32{0},
		Actions: []task.Action{{Cost: 2, Effects: []task.Effect{{Map: chop}}}},
	}
	t.Link()
	balance := flow.New(t, work.NewMeter(context.Background(), 1<<20))
	fmt.Println(balance.Estimate(t.Start, nil), balance.Estimate(t.Start, t.Actions[0].Effects))
	// Output: 6 4
}
