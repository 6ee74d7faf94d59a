package langchain_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/recovery"
	"github.com/goapher/goapher/saga"
)

type seatChoice struct {
	Seat string `json:"seat"`
}

// seating holds any seat but 1A, and notes each release before it answers with err.
func seating(released *[]string, err error) ([]tools.Tool, []saga.Pair) {
	return []tools.Tool{
		langchain.Func("hold", "", func(_ context.Context, c seatChoice) (string, error) {
			if c.Seat == "1A" {
				return "", qos.NotApplied(errors.New("taken"))
			}
			return "held", nil
		}),
		langchain.Func("release", "", func(_ context.Context, c seatChoice) (string, error) {
			*released = append(*released, c.Seat)
			return "", err
		}),
	}, []saga.Pair{{Action: "hold", Undo: "release"}}
}

func TestAnUndoGetsTheArgumentsAsTheyWereRevised(t *testing.T) {
	var released []string
	all, pairs := seating(&released, nil)
	set := must(langchain.NewToolset(t.Context(), all, langchain.ToolConfig{
		Pairs: pairs, Qos: map[string]qos.ActionQos{"hold": {MaxAttempts: 2, BackoffInitial: time.Microsecond}},
		Reflect: recovery.ReflectorConfig{Revise: func(context.Context, recovery.Attempt) (map[string]any, bool) {
			return map[string]any{"seat": "2B"}, true
		}},
	}))
	must(set.Call(t.Context(), "hold", `{"seat": "1A"}`))
	must(set.Rollback(t.Context()))
	assert.Equal(t, []string{"2B"}, released)
}

func TestAnUnsafeUndoThatMayHaveHappenedIsNotRetried(t *testing.T) {
	var released []string
	all, pairs := seating(&released, context.DeadlineExceeded)
	set := must(langchain.NewToolset(t.Context(), all, langchain.ToolConfig{Pairs: pairs, Qos: map[string]qos.ActionQos{"release": qos.FireOnce}}))
	must(set.Call(t.Context(), "hold", `{"seat": "2B"}`))
	_, err := set.Rollback(t.Context())
	assert.ErrorIs(t, err, saga.ErrIncomplete)
	assert.Equal(t, []string{"2B"}, released)
}

func TestAGraphThatCouldNotUndoAStepStopsItsAgent(t *testing.T) {
	g := must(graph.New([]goap.ActionSpec{{
		Name: "pay", Effects: goap.Effects{"paid": true}, Qos: qos.FireOnce,
		Execute:    func(context.Context, goap.State) (goap.State, error) { return nil, nil },
		Compensate: func(context.Context, goap.State) error { return qos.Permanent(errors.New("no refunds")) },
	}, {
		Name: "ship", Preconditions: goap.Conditions{"paid": true}, Effects: goap.Effects{"shipped": true}, Qos: qos.FireOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, errors.New("no stock") },
	}}, graph.Config{}))
	order := langchain.GraphTool("order", "", g, func(struct{}) (goals.Goal, goap.State) {
		return goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}}, nil
	})
	_, err := must(langchain.NewToolset(t.Context(), []tools.Tool{order}, langchain.ToolConfig{})).Call(t.Context(), "order", "{}")
	assert.ErrorIs(t, err, recovery.ErrInDoubt)
}
