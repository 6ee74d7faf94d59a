package graph_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func perStep(b *testing.B, ctx context.Context, g *graph.Graph, goal goals.Goal, steps int) {
	b.ReportAllocs()
	for b.Loop() {
		if result, err := g.Invoke(ctx, goal, nil); err != nil || len(result.Attempts) != steps {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
}

// BenchmarkInvoke measures all that a run adds to its actions, planning included, on a chain of ten that do nothing.
// Under a context that can end, each attempt gets a goroutine, so that the run can go on without it.
func BenchmarkInvoke(b *testing.B) {
	const steps = 10
	actions := []goap.ActionSpec{step("s0", succeed)}
	for i := 1; i < steps; i++ {
		actions = append(actions, step(fmt.Sprint("s", i), succeed, actions[i-1].Name))
	}
	g, goal := build(b, graph.Config{}, actions...), want(actions[steps-1].Name)
	b.Run("background", func(b *testing.B) { perStep(b, context.WithoutCancel(b.Context()), g, goal, steps) })
	b.Run("admitted", func(b *testing.B) {
		grouped := slices.Clone(actions)
		for i := range grouped {
			grouped[i].Group = "cards"
		}
		all := qos.GroupQos{Rate: qos.Rate{Calls: 1e9, Per: time.Second}, Concurrency: 20, Breaker: touchy.Breaker, RetryBudget: 0.2}
		perStep(b, context.WithoutCancel(b.Context()), build(b, graph.Config{Groups: map[string]qos.GroupQos{"cards": all}}, grouped...), goal, steps)
	})
	b.Run("cancellable", func(b *testing.B) { perStep(b, b.Context(), g, goal, steps) })
}

// BenchmarkLongRun shows that the cost of a step does not grow with the length of the run.
func BenchmarkLongRun(b *testing.B) {
	count := goap.ActionSpec{Name: "count", Effects: goap.Effects{"n": goap.Add(1)}, Execute: succeed, Compensate: undo}
	for _, steps := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			goal := goals.GoalSpec{Conditions: goap.Conditions{"n": goap.Gte(float64(steps))}}
			perStep(b, context.WithoutCancel(b.Context()), build(b, graph.Config{}, count), goal, steps)
		})
	}
}
