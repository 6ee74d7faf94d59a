package langchain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/goapher/goapher/goap"
)

type goalAnswer struct {
	Conditions []clause `json:"conditions,omitempty"`
	Decline    string   `json:"decline,omitempty" jsonschema:"only if the keys cannot express all of the request: say why, and give no conditions"`
}

type clause struct {
	Key   string `json:"key"`
	Is    string `json:"is" jsonschema:"one of: equal, not, gt, gte, lt, lte, present"`
	Value any    `json:"value,omitempty" jsonschema:"left out for present"`
}

// ParseGoal turns a request in plain language into conditions. The model may use only the keys and values that the
// actions can bring about, and the planner must find a plan from the state. A mistake goes back to the model, which
// has three tries. Where the request asks for what the actions cannot do, the error is [ErrDeclined].
//
// Those checks show that a goal is possible, not that it is what was meant: show it to the user before you run it.
func (m *Model) ParseGoal(ctx context.Context, request string, actions []goap.ActionSpec, state goap.State) (goap.Conditions, error) {
	if strings.TrimSpace(request) == "" {
		return nil, errors.New("the request is empty")
	}
	planner, err := goap.NewPlanner(actions)
	if err != nil {
		return nil, err
	}
	words := vocabularyOf(actions, state)
	return question[goalAnswer, goap.Conditions]{
		system: "You turn a request into the goal of a planner: the conditions that must hold at the end. Name only what was " +
			"asked for, since the planner finds the steps. Use only the keys and values listed. Never settle for less than " +
			"the request, or for something else: decline instead.",
		prompt:      fmt.Sprintf("The keys:\n%s\nThe request: %s", words, jsonText(request)),
		placeholder: words.mentionedIn(request),
		accept: func(w goalAnswer) (goap.Conditions, error) {
			if w.Decline != "" {
				return nil, declined(w.Decline)
			}
			goal, err := words.conditions(w.Conditions)
			if err != nil {
				return nil, err
			}
			if _, err := planner.Plan(ctx, state, goal, goap.PlanOptions{}); err != nil {
				return nil, fmt.Errorf("%w (if that goal is what was asked for, decline)", err)
			}
			return goal, nil
		},
	}.ask(ctx, m)
}
