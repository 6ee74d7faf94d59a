package tune_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

func ExampleSimulate() {
	s := tune.Scenario{
		Actions: []goap.ActionSpec{{Name: "call", Effects: goap.Effects{"done": true}, Qos: qos.ActionQos{MaxAttempts: 3, Idempotent: true}}},
		Goal:    goals.GoalSpec{Conditions: goap.Conditions{"done": true}, MaxReplans: goals.NoReplans},
		Faults:  fault.Model{"call": {FailureRate: 0.3, Latency: 200 * time.Millisecond}},
	}
	summary, err := tune.Simulate(context.Background(), s, tune.SimulateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f succeed, and 99%% end within %v\n", summary.SuccessRate.Value, summary.P99.Value)
	// Output: 0.97 succeed, and 99% end within 1.35s
}

func ExampleRecommend() {
	ctx := context.Background()
	s := tune.Scenario{
		Actions: []goap.ActionSpec{
			{Name: "fetch", Effects: goap.Effects{"fetched": true}, Cost: 1, Qos: qos.Retry},
			{Name: "mirror", Effects: goap.Effects{"fetched": true}, Cost: 3},
		},
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"fetched": true}},
		Faults: fault.Model{
			"fetch":  {Latency: 200 * time.Millisecond, Outages: fault.Outages{MeanUp: 20 * time.Minute, MeanDown: 40 * time.Second}},
			"mirror": {Latency: 600 * time.Millisecond},
		},
	}
	r, err := tune.Recommend(ctx, s, tune.Options{Objective: tune.Fastest, SuccessRate: 0.99, Runs: 2000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Advice[0].Why)
	fmt.Print(r.Go())
	// Output:
	// Outages last 40s, so 5% of retries succeed: switch to mirror at once, which saves 6.4% of the cost and saves 23% of the time.
	// map[string]qos.ActionQos{
	// 	"fetch": {MaxAttempts: 1, Idempotent: true, Jitter: 0.2},
	// }
}

func ExampleFit() {
	var entries []event.Entry // from a graph.Listener, or from Store.Journal
	for i, outcome := range []event.Outcome{event.OutcomeSucceeded, event.OutcomeFailed, event.OutcomeSucceeded, event.OutcomeSucceeded} {
		attempt := event.AttemptFinished{Action: "call", Outcome: outcome, Took: 200 * time.Millisecond}
		entries = append(entries, event.Entry{Run: fmt.Sprint(i), Time: time.Unix(int64(60*i), 0), Event: attempt})
	}
	fitted := tune.Fit([]goap.ActionSpec{{Name: "call"}}, entries)
	fmt.Println(fitted.Attempts["call"], fitted.Model["call"])
	// Output: 4 {failure_rate: 0.25, latency: 200ms}
}
