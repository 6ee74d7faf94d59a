package graph_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func review(answer func(round int) goap.State) []goap.ActionSpec {
	round := 0
	return []goap.ActionSpec{
		{Name: "review", Effects: goap.Effects{"ok": goap.Outcomes(true, false)}, Qos: qos.ActionQos{OnExhausted: qos.ExhaustedBan},
			Execute: func(context.Context, goap.State) (goap.State, error) {
				round++
				return answer(round), nil
			}},
		{Name: "revise", Preconditions: goap.Conditions{"ok": false}, Effects: goap.Effects{"ok": nil}, Execute: succeed},
	}
}

func TestAnotherOutcomeCountsAsAReplanOnlyWhereTheRunGoesRound(t *testing.T) {
	for name, c := range map[string]struct {
		answer  func(round int) goap.State
		status  graph.Status
		replans int
		reason  string
	}{
		"once": {func(n int) goap.State { return goap.State{"ok": n == 2} }, graph.GoalAchieved, 0, ""},
		"back in the same state": {func(int) goap.State { return goap.State{"ok": false} }, graph.Terminated, 10,
			"review found ok = false, and the run is back in a state that it has been in"},
		"with a new draft each time": {func(n int) goap.State { return goap.State{"ok": n == 50, "draft": fmt.Sprint(n)} }, graph.GoalAchieved, 0, ""},
		"with new drafts for ever": {func(n int) goap.State { return goap.State{"ok": false, "draft": fmt.Sprint(n)} }, graph.Terminated, 10,
			"review found ok = false, which has changed the plan more than 100 times"},
	} {
		result, _ := build(t, graph.Config{}, review(c.answer)...).Invoke(t.Context(), want("ok"), nil)
		assert.Equal(t, c.status, result.Status, name)
		assert.Equal(t, c.replans, result.Replans, name)
		assert.Contains(t, result.Reason, c.reason, name)
	}
}

func TestAnOutcomeThatIsNotListedIsRejected(t *testing.T) {
	for reason, output := range map[string]goap.State{
		`no outcome "yes" of "ok": its outcomes are true, false`: {"ok": "yes"},
		`no outcome 0 of "ok"`:                            {"ok": 0},
		`no value for "ok": its outcomes are true, false`: {"other": true},
	} {
		result, err := build(t, graph.Config{}, review(func(int) goap.State { return output })...).Invoke(t.Context(), want("ok"), nil)
		require.ErrorContains(t, err, reason)
		assert.Empty(t, result.State)
	}
}

func TestAnOutcomeMayBeTheSameAsBefore(t *testing.T) {
	polls := 0
	poll := goap.ActionSpec{
		Name: "poll", Preconditions: goap.Conditions{"build": "running"}, Effects: goap.Effects{"build": goap.Outcomes("running", "green")},
		Execute: func(_ context.Context, s goap.State) (goap.State, error) {
			if polls++; polls == 3 {
				s["build"] = "green"
			}
			return s, nil
		},
	}
	goal := want("")
	goal.Conditions = goap.Conditions{"build": "green"}
	result, err := build(t, graph.Config{}, poll).Invoke(t.Context(), goal, goap.State{"build": "running"})
	require.NoError(t, err)
	assert.Len(t, result.Attempts, 3)
}

func TestAnInstanceReturnsItsOwnKeysByTheirVariables(t *testing.T) {
	var c calls
	probe := forHost("probe", nil, goap.Effects{"host.load": goap.AnyOutcome()}, func(ctx context.Context, _ goap.State) (goap.State, error) {
		return goap.State{"host.load": len(graph.ItemsFrom(ctx)["host"].ID)}, nil
	})
	g := build(t, graph.Config{}, probe,
		forHost("keep", goap.Conditions{"host.load": goap.Lt(4)}, goap.Effects{"host.done": true}, c.execute),
		forHost("split", goap.Conditions{"host.load": goap.Gte(4)}, goap.Effects{"host.done": true}, c.execute))
	result, err := g.Invoke(t.Context(), want("hosts.*.done"), goap.State{"hosts": []string{"a", "host", "b.c"}})
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"keep/a", "split/host", "keep/b.c"}, c.made)
	assert.Equal(t, 4, result.State["hosts.host.load"])
	assert.Zero(t, result.Replans)
}
