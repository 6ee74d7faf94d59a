package graph_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestAnAnswerSettlesOnlyItsOwnQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, payments := t.Context(), 0
		pay := goap.ActionSpec{Name: "pay", Effects: goap.Effects{"paid": goap.Add(1)}, RequireApproval: true}
		pay.Execute = func(context.Context, goap.State) (goap.State, error) {
			payments++
			time.Sleep(time.Minute)
			return nil, nil
		}
		g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)
		twice := goals.GoalSpec{Conditions: goap.Conditions{"paid": 2}}
		first, _ := g.Invoke(ctx, twice, nil, graph.RunOptions{ID: "r"})
		other, _ := g.Invoke(ctx, twice, nil)
		resumed, _ := g.Resume(ctx, "r")
		assert.Equal(t, first.Question, resumed.Question)
		refused := func(question, mention string) {
			t.Helper()
			_, err := g.Answer(ctx, "r", graph.Answer{Question: question, Decision: graph.Approved})
			assert.ErrorIs(t, err, graph.ErrWrongStatus)
			assert.ErrorContains(t, err, mention)
		}
		refused(other.Question, "has never asked")

		go func() { _, _ = g.Answer(ctx, "r", graph.Answer{Question: first.Question, Decision: graph.Approved}) }()
		synctest.Wait()
		refused(first.Question, "about pay, was already approved at 2000-01-01T00:00:00Z; its status is running")
		time.Sleep(time.Hour)
		second, _ := g.Resume(ctx, "r")
		refused(first.Question, "it now asks question "+second.Question)

		_, _ = g.Answer(ctx, "r", graph.Answer{Question: second.Question, Decision: graph.Denied})
		refused(second.Question, "was already denied")
		assert.Equal(t, 1, payments)
	})
}

func TestAnApprovalIsAskedAfreshWhereTheStateHasChanged(t *testing.T) {
	amount, pay := 5, step("pay", succeed)
	pay.RequireApproval = true
	sensor := func(context.Context, goap.State) (goap.State, error) { return goap.State{"amount": amount}, nil }
	g := build(t, graph.Config{Store: graph.NewMemoryStore(), Sensors: []graph.Sensor{sensor}}, pay)
	first, _ := g.Invoke(t.Context(), want("pay"), nil)
	amount = 5000
	_, _ = g.Resume(t.Context(), first.ID)
	_, err := g.Answer(t.Context(), first.ID, graph.Answer{Question: first.Question, Decision: graph.Approved})
	assert.ErrorContains(t, err, "has moved on from question "+first.Question)
}

func TestADoubtKeepsItsQuestionUntilItIsSettled(t *testing.T) {
	for how, settle := range map[string]func(*graph.Graph, string, *error) (*graph.Result, error){
		"resolved as not applied": func(g *graph.Graph, id string, _ *error) (*graph.Result, error) {
			return g.Resolve(t.Context(), id, graph.Resolution{})
		},
		"settled by reconcile as applied": func(g *graph.Graph, id string, unsure *error) (*graph.Result, error) {
			*unsure = nil
			return g.Resume(t.Context(), id)
		},
	} {
		unsure, pay := errBroken, step("pay", failWith(qos.Unknown(errBroken)))
		pay.Qos, pay.Reconcile = qos.FireOnce, func(context.Context, goap.State) (goap.State, bool, error) { return nil, true, unsure }
		g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)
		first, _ := g.Invoke(t.Context(), want("pay"), nil)
		resumed, _ := g.Resume(t.Context(), first.ID)
		assert.Equal(t, first.Question, resumed.Question)

		settled, _ := settle(g, first.ID, &unsure)
		assert.Empty(t, settled.Question)
		_, err := g.Answer(t.Context(), first.ID, graph.Answer{Question: first.Question, Decision: graph.Applied})
		assert.ErrorContains(t, err, "was already "+how)
	}
}

func TestAnAnswerThatMakesNoSenseIsRefused(t *testing.T) {
	g := build(t, graph.Config{Store: graph.NewMemoryStore()})
	_, err := g.Answer(t.Context(), "r", graph.Answer{})
	require.ErrorContains(t, err, `the decision is "": use approved, denied, applied or not_applied`)
	_, err = g.Answer(t.Context(), "r", graph.Answer{Decision: graph.Denied, Values: goap.State{"a": 1}})
	require.ErrorContains(t, err, "takes no values")
}

func TestADoubtSaysWhatFollowsIfNothingHappened(t *testing.T) {
	for follows, q := range map[string]qos.ActionQos{
		"pay is tried again": qos.AtMostOnce,
		"pay is not tried again: the run takes another route, or fails if there is none": qos.FireOnce,
		"the run takes another route, or tries pay again if there is none":               {MaxAttempts: 1, Idempotent: true, Strict: true},
		"the run ends as action_failed":                                                  {MaxAttempts: 1, OnExhausted: qos.ExhaustedAbort},
	} {
		pay := step("pay", failWith(qos.Unknown(errBroken)))
		pay.Qos = q
		g := build(t, graph.Config{Store: graph.NewMemoryStore()}, pay)
		result, _ := g.Invoke(t.Context(), want("pay"), nil)
		assert.Equal(t, follows, result.IfNotApplied)
		result, _ = g.Cancel(t.Context(), result.ID)
		assert.Equal(t, "the run ends as cancelled", result.IfNotApplied)
	}
}
