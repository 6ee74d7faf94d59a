package graph_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func ExampleTyped() {
	type Ticket struct {
		Text string `json:"text"`
	}
	type Triage struct {
		Team string `json:"team"`
	}
	type Answer struct {
		Reply string `json:"reply"`
	}
	classify := graph.Typed(
		goap.ActionSpec{Name: "classify", Effects: goap.Effects{"team": goap.Outcomes("support", "billing")}},
		func(context.Context, Ticket) (Triage, error) { return Triage{"billing"}, nil })
	answerAs := func(team string, cost float64) goap.ActionSpec {
		return graph.Typed(
			goap.ActionSpec{Name: team, Cost: cost, Preconditions: goap.Conditions{"team": team}},
			func(_ context.Context, t Ticket) (Answer, error) { return Answer{team + " answers: " + t.Text}, nil })
	}

	g, _ := graph.New([]goap.ActionSpec{classify, answerAs("support", 1), answerAs("billing", 5)}, graph.Config{})
	goal := goals.GoalSpec{Conditions: goap.Conditions{"reply": goap.Present()}}
	result, _ := g.Invoke(context.Background(), goal, goap.State{"text": "charged twice"})
	fmt.Println(result.State["reply"], "- replans:", result.Replans)
	// Output: billing answers: charged twice - replans: 0
}

type common struct {
	Order int `json:"order"`
}

type packing struct {
	common
	Parcel  parcel `json:"parcel"`
	Note    string `json:"note,omitempty"`
	Ignored string `json:"-"`
}

type packed struct {
	Label  *string  `json:"label"`
	Boxes  []string `json:"boxes"`
	Remark string   `json:"remark,omitzero"`
	Weight int
}

func TestTypedTakesItsKeysFromTheFields(t *testing.T) {
	spec := graph.Typed(goap.ActionSpec{Name: "pack", Preconditions: goap.Conditions{"order": goap.Gt(0)}},
		func(_ context.Context, in packing) (packed, error) {
			return packed{Label: new(fmt.Sprint(in.Order, in.Note, in.Ignored)), Weight: in.Parcel.Weight}, nil
		})
	assert.Equal(t, goap.Conditions{"order": goap.Gt(0), "parcel": goap.Present()}, spec.Preconditions)
	assert.Equal(t, goap.Effects{"label": goap.Produced(), "boxes": goap.Produced(), "Weight": goap.Produced()}, spec.Effects)

	var stored goap.State
	require.NoError(t, json.Unmarshal([]byte(`{"order": 7.0, "parcel": {"Weight": 3}, "-": "x", "Ignored": "x"}`), &stored))
	for _, state := range []goap.State{stored, {"order": 7, "parcel": parcel{3}}} {
		output, err := spec.Execute(t.Context(), state)
		require.NoError(t, err)
		assert.Equal(t, goap.State{"label": "7", "boxes": []string{}, "Weight": 3}, output)
	}

	result, err := build(t, graph.Config{}, spec).Invoke(t.Context(), goals.GoalSpec{Conditions: goap.Conditions{"label": goap.Present()}},
		goap.State{"order": 7, "parcel": "small"})
	require.ErrorContains(t, err, `"parcel" cannot be read as a graph_test.parcel`)
	assert.Len(t, result.Attempts, 1, "no retry can mend it")

	assert.PanicsWithValue(t, "graph: the keys of an action come from the fields of a struct, and int is none", func() {
		graph.Typed(spec, func(context.Context, int) (struct{}, error) { return struct{}{}, nil })
	})
}

func TestTypedWorksWithTemplates(t *testing.T) {
	type host struct {
		ID   int `json:"id"`
		Port int `json:"port"`
	}
	type input struct {
		Host host `json:"host"`
		Port int  `json:"host.port"`
	}
	type output struct {
		Address string `json:"host.address"`
	}
	var undone []string
	spec := graph.Typed(forHost("open", nil, nil, nil), func(_ context.Context, in input) (output, error) {
		if in.Host.ID == 3 {
			return output{}, errBroken
		}
		return output{fmt.Sprint(in.Host.ID, in.Host.Port, in.Port)}, nil
	})
	spec.Compensate = func(ctx context.Context, s goap.State) error {
		opened, err := graph.Read[output](ctx, s)
		undone = append(undone, opened.Address)
		return err
	}
	goal := goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.address": goap.Present()}, MaxReplans: goals.NoReplans}
	_, err := build(t, graph.Config{}, spec).Invoke(t.Context(), goal, goap.State{"hosts": []host{{1, 80}, {2, 80}, {3, 80}}, "hosts.2.port": 443})
	require.ErrorIs(t, err, errBroken)
	assert.Equal(t, []string{"2 80 443", "1 80 80"}, undone)
}
