package viz_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/viz"
)

func ExamplePlan() {
	planner, err := goap.NewPlanner([]goap.ActionSpec{
		{Name: "build", Effects: goap.Effects{"built": true}, Cost: 3},
		{Name: "test", Preconditions: goap.Conditions{"built": true}, Effects: goap.Effects{"tested": true}, Cost: 1},
		{Name: "ship", Preconditions: goap.Conditions{"tested": true}, Effects: goap.Effects{"shipped": true}, Cost: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := planner.Plan(context.Background(), nil, goap.Conditions{"shipped": true}, goap.PlanOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(viz.Plan(plan).Text())
	// Output:
	// ─  1. build  cost 3
	// ─  2. test   cost 1, after 1
	// ─  3. ship   cost 1, after 2
	// goal: cost 5
}

func ExampleDomain() {
	actions := []goap.ActionSpec{{
		Name: "pay", Cost: 1, Qos: qos.AtMostOnce,
		Preconditions: goap.Conditions{"credits": goap.Gte(1)},
		Effects:       goap.Effects{"paid": true},
	}}
	fmt.Print(viz.Domain(actions, goap.State{"credits": 5}, nil).Mermaid())
	// Output:
	// flowchart TD
	//   n0["pay<br/>cost 1, at most once"]:::neutral
	//   n1(["credits<br/>starts as 5"]):::marked
	//   n2(["paid"]):::neutral
	//   n1 -->|"gte#58; 1"| n0
	//   n0 --> n2
	//   classDef neutral fill:#f6f8fa,stroke:#8c959f,color:#1f2328
	//   classDef marked fill:#ddf4ff,stroke:#0969da,color:#1f2328
}

func ExampleRun() {
	fetch := func(name string, cost float64, err error) goap.ActionSpec {
		return goap.ActionSpec{Name: name, Cost: cost, Effects: goap.Effects{"fetched": true},
			Execute: func(context.Context, goap.State) (goap.State, error) { return nil, err }}
	}
	var journal []event.Entry
	g, err := graph.New([]goap.ActionSpec{fetch("origin", 1, errors.New("out of order")), fetch("mirror", 2, nil)}, graph.Config{
		Listeners: []graph.Listener{func(_ context.Context, entry event.Entry) { journal = append(journal, entry) }},
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := g.Invoke(context.Background(), goals.GoalSpec{Conditions: goap.Conditions{"fetched": true}}, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Print(viz.Run(journal).Text())
	// Output:
	// plan: 1 step, cost 1
	//   origin: failed
	//       out of order
	// replan: 1 step, cost 2
	//   mirror: succeeded
	// goal_achieved
}
