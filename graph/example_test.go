package graph_test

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
)

// The cheap route fails, so the run takes the dearer one.
func Example() {
	download := func(name string, cost float64, err error) goap.ActionSpec {
		return goap.ActionSpec{
			Name: name, Effects: goap.Effects{"downloaded": true}, Cost: cost,
			Execute: func(context.Context, goap.State) (goap.State, error) { return nil, err },
		}
	}
	actions := []goap.ActionSpec{download("origin", 1, errors.New("down")), download("mirror", 2, nil)}

	tell := func(_ context.Context, entry event.Entry) {
		if e, ok := entry.Event.(event.AttemptFinished); ok {
			fmt.Println(e.Action, e.Outcome)
		}
	}
	g, err := graph.New(actions, graph.Config{Listeners: []graph.Listener{tell}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := g.Invoke(context.Background(), goals.GoalSpec{Conditions: goap.Conditions{"downloaded": true}}, nil)
	fmt.Println(result.Status, result.Replans, err)
	// Output:
	// origin failed
	// mirror succeeded
	// goal_achieved 1 <nil>
}

// A run that cannot reach its goal undoes its steps.
func Example_rollback() {
	const seat = goap.Key[string]("seat")
	reserve := goap.ActionSpec{
		Name:    "reserve",
		Effects: goap.Effects{"seat": goap.Produced()},
		Execute: func(context.Context, goap.State) (goap.State, error) { return goap.State{"seat": "14C"}, nil },
		Compensate: func(_ context.Context, s goap.State) error {
			fmt.Println("releasing", seat.Get(s))
			return nil
		},
	}
	errDeclined := errors.New("declined")
	pay := goap.ActionSpec{
		Name: "pay", Preconditions: goap.Conditions{"seat": goap.Present()}, Effects: goap.Effects{"paid": true}, Qos: qos.AtMostOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, qos.Permanent(errDeclined) },
	}
	g, err := graph.New([]goap.ActionSpec{reserve, pay}, graph.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := g.Invoke(context.Background(), goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}, nil)
	fmt.Println(result.Status, result.Compensated, errors.Is(err, errDeclined))
	// Output:
	// releasing 14C
	// action_failed [reserve] true
}

// An unsafe action that timed out may have happened. The run waits until someone says whether it did.
func ExampleGraph_Answer() {
	ctx := context.Background()
	g, err := graph.New([]goap.ActionSpec{{
		Name: "pay", Effects: goap.Effects{"paid": true}, Qos: qos.AtMostOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, context.DeadlineExceeded },
	}}, graph.Config{Store: graph.NewMemoryStore()})
	if err != nil {
		log.Fatal(err)
	}
	result, _ := g.Invoke(ctx, goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}, nil)
	fmt.Println(result.Status, result.Action)

	result, err = g.Answer(ctx, result.ID, graph.Answer{Question: result.Question, Decision: graph.Applied})
	fmt.Println(result.Status, len(result.Attempts), err)
	// Output:
	// in_doubt pay
	// goal_achieved 1 <nil>
}

// A worker drives runs in the background, and after a restart carries on those that it had not finished.
func ExampleWorker() {
	ctx, stop := context.WithCancel(context.Background())
	g, err := graph.New([]goap.ActionSpec{{
		Name: "ship", Effects: goap.Effects{"shipped": true},
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil },
	}}, graph.Config{Store: graph.NewMemoryStore()})
	if err != nil {
		log.Fatal(err)
	}
	shipped := goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}}

	worker, err := graph.NewWorker(g, graph.WorkerOptions{Name: "order", Concurrency: 8})
	if err != nil {
		log.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- worker.Run(ctx) }()

	if _, err := worker.Start(ctx, shipped, goap.State{"order": 17}, graph.RunOptions{ID: "order-17"}); err != nil {
		log.Fatal(err)
	}
	result, err := worker.Wait(ctx, "order-17")
	fmt.Println(result.Status, err)

	stop()
	fmt.Println(<-stopped)
	// Output:
	// goal_achieved <nil>
	// <nil>
}
