package langchain_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/recovery"
	"github.com/goapher/goapher/saga"
)

func TestAToolIsAnAction(t *testing.T) {
	a := &agency{}
	action := must(langchain.ToolAction(a.tools()[0], goap.ActionSpec{}, `{"city": {{json .city}}}`, "booking"))
	result := produce(t, "booking", graph.Config{}, goap.State{"city": `Ro"me`}, action)
	assert.Equal(t, "book", result.Attempts[0].Action)
	assert.Equal(t, []string{`book Ro"me`}, a.calls)
	assert.JSONEq(t, `{"booking_id": "BK-Ro\"me"}`, result.State["booking"].(string))
}

func TestAGraphIsATool(t *testing.T) {
	var failure error
	g := must(graph.New([]goap.ActionSpec{{
		Name: "ship", Effects: goap.Effects{"label": goap.Produced()}, Qos: qos.FireOnce,
		Execute: func(_ context.Context, s goap.State) (goap.State, error) {
			return goap.State{"label": s["to"]}, failure
		},
	}}, graph.Config{}))
	type order struct {
		To string `json:"to"`
	}
	tool := langchain.GraphTool("order", "Ships.", g, func(o order) (goals.Goal, goap.State) {
		return goals.GoalSpec{Conditions: goap.Conditions{"label": goap.Present()}}, goap.State{"to": o.To, "private": 1}
	}, "label")

	assert.Contains(t, must(tool.Call(t.Context(), `{"to": "Rome"}`)), `"status":"goal_achieved","steps":["ship"],"state":{"label":"Rome"}}`)
	_, err := tool.Call(t.Context(), `{"to": "Rome", "label": "forged"}`)
	assert.ErrorContains(t, err, "bad arguments")

	for cause, class := range map[error]qos.Failure{qos.NotApplied(errors.New("closed")): {}, context.DeadlineExceeded: {Unknown: true}} {
		failure = cause
		_, err = tool.Call(t.Context(), `{"to": "Rome"}`)
		require.Error(t, err)
		assert.Equal(t, class, qos.Classify(err))
	}
}

func TestWrappedToolsGiveAFailureAsTheirResult(t *testing.T) {
	a := &agency{fails: map[string]error{"Oslo": errors.New("sold out")}}
	wrapped := must(langchain.NewToolset(t.Context(), a.tools(), langchain.ToolConfig{Pairs: bookings}, "A holiday")).Tools()
	assert.Contains(t, wrapped[0].Description(), `"city"`)
	assert.Equal(t, "Sunny", must(wrapped[2].Call(t.Context(), "Rome")))
	must(wrapped[0].Call(t.Context(), `{"city": "Rome"}`))
	assert.Contains(t, must(wrapped[0].Call(t.Context(), `{"city": "Oslo"}`)), "A holiday")
	assert.Equal(t, []string{"weather Rome", "book Rome", "book Oslo", "cancel BK-Rome"}, a.calls)
}

func TestAnEarlierAttemptThatMayHaveHappenedIsNotForgotten(t *testing.T) {
	failures := []error{context.DeadlineExceeded, qos.Permanent(errors.New("refused"))}
	flaky := plainTool{"put", func(string) (_ string, err error) {
		err, failures = failures[0], failures[1:]
		return "", err
	}}
	cfg := langchain.ToolConfig{Pairs: []saga.Pair{{Action: "put", Undo: "cancel"}}, Qos: map[string]qos.ActionQos{"put": quick}}
	_, err := must(langchain.NewToolset(t.Context(), append((&agency{}).tools(), flaky), cfg)).Call(t.Context(), "put", `{"input": "x"}`)
	assert.ErrorIs(t, err, recovery.ErrInDoubt)
}

func TestAModelFindsTheArgumentsOfAnUndoButCannotInventThem(t *testing.T) {
	step := saga.Step{Call: saga.Call{Action: "book"}, Result: "Booked.\nBK-12 is your reference."}
	pair := saga.Pair{Action: "book", Undo: "cancel", Params: []string{"booking_id"}}
	m, server := scripted(t, "ollama", says(`{"arguments": {"booking_id": "BK-1"}}`, `{"arguments": {"id": "BK-12"}}`, `{"arguments": {"booking_id": "BK-12"}}`)...)
	assert.Equal(t, map[string]any{"booking_id": "BK-12"}, must(m.UndoArguments(t.Context(), step, pair)))
	assert.Contains(t, server.Requests()[1].Last(), "not in the record")

	m, _ = scripted(t, "ollama", says(`{"arguments": {"booking_id": "BK-13"}}`)...)
	_, err := m.UndoArguments(t.Context(), step, pair)
	assert.ErrorIs(t, err, saga.ErrUnclear)
}
