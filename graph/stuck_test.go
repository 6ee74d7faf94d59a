package graph_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
)

func ExampleRemedy() {
	cfg := graph.Config{OnNoPlan: func(_ context.Context, stuck graph.Stuck) (graph.Remedy, error) {
		if stuck.Number > 1 {
			return graph.Remedy{}, nil // the run ends, or pauses
		}
		return graph.Remedy{Values: goap.State{"licence": true}}, nil
	}}
	g, _ := graph.New([]goap.ActionSpec{{
		Name: "install", Preconditions: goap.Conditions{"licence": true}, Effects: goap.Effects{"installed": true},
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil },
	}}, cfg)
	result, _ := g.Invoke(context.Background(), goals.GoalSpec{Conditions: goap.Conditions{"installed": true}}, nil)
	fmt.Println(result.Status)
	// Output: goal_achieved
}

func TestAHandlerThatNeverHelpsIsAskedTenTimes(t *testing.T) {
	g := build(t, graph.Config{OnNoPlan: func(_ context.Context, stuck graph.Stuck) (graph.Remedy, error) {
		assert.ErrorAs(t, stuck.Err, new(*goap.NoPlanError))
		return graph.Remedy{Values: goap.State{"asked": stuck.Number}}, nil
	}}, step("install", succeed, "licence"))
	result, err := g.Invoke(t.Context(), want("install"), nil)
	assert.Equal(t, graph.NoPlan, result.Status)
	assert.ErrorAs(t, err, new(*goap.NoPlanError))
	assert.Equal(t, 10, result.State["asked"])
}

func TestAHandlerThatGoesWrongLeavesTheRunToEnd(t *testing.T) {
	for reason, handler := range map[string]func(context.Context, graph.Stuck) (graph.Remedy, error){
		"stage 1 has no goal": func(context.Context, graph.Stuck) (graph.Remedy, error) {
			return graph.Remedy{Goal: goals.FirstOf()}, nil
		},
		"out of order": func(context.Context, graph.Stuck) (graph.Remedy, error) { panic("out of order") },
	} {
		result, _ := build(t, graph.Config{OnNoPlan: handler}, step("install", succeed, "licence")).Invoke(t.Context(), want("install"), nil)
		assert.Equal(t, graph.NoPlan, result.Status)
		assert.Contains(t, result.Reason, reason)
	}
}

func TestAWorkerLeavesAStuckRunUntilItIsGivenValues(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newLasting()
		w := hire(t, build(t, graph.Config{Store: store, PauseOnNoPlan: true}, step("install", succeed, "licence")), graph.WorkerOptions{})
		w.start("r", "install")
		assert.Equal(t, graph.Paused, load(t, store, "r").Status)

		require.NoError(t, w.ResumeWith(t.Context(), "r", goap.State{"licence": true}))
		_, err := w.Wait(t.Context(), "r")
		require.NoError(t, err)
		assert.ErrorIs(t, w.ResumeWith(t.Context(), "r", goap.State{"licence": false}), graph.ErrWrongStatus)
	})
}

func TestAPolicyReadsTheStateAndAnActionWhatIsLeft(t *testing.T) {
	var left []float64
	spend := func(ctx context.Context, _ goap.State) (goap.State, error) {
		left = append(left, graph.BudgetLeft(ctx)["usd"])
		graph.Spend(ctx, "usd", 2)
		left = append(left, graph.BudgetLeft(ctx)["usd"])
		return nil, nil
	}
	afterB := policy.Func(func(p policy.Progress) (string, bool) { return "b is done", p.State.Get("b") == true })
	g := build(t, graph.Config{Policy: afterB}, step("a", spend), step("b", spend, "a"), step("c", spend, "b"))
	result, _ := g.Invoke(t.Context(), within(10, want("c")), nil)
	assert.Equal(t, "b is done", result.Reason)
	assert.Equal(t, []float64{10, 8, 8, 6}, left)
}
