package goap_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

func tryPlan(t *testing.T, list actions, state goap.State, goal needs, opts ...goap.PlanOptions) (*goap.Plan, error) {
	t.Helper()
	planner, err := goap.NewPlanner(list)
	require.NoError(t, err)
	return planner.Plan(t.Context(), state, goal, append(opts, goap.PlanOptions{})[0])
}

func planOf(t *testing.T, list actions, state goap.State, goal needs, opts ...goap.PlanOptions) *goap.Plan {
	t.Helper()
	plan, err := tryPlan(t, list, state, goal, opts...)
	require.NoError(t, err)
	return plan
}

func unsafely(a goap.ActionSpec) goap.ActionSpec {
	a.Qos = qos.FireOnce
	return a
}

func triage(outcome goap.Outcome) actions {
	return actions{
		act("classify", 1, nil, gives{"team": outcome}),
		act("billing", 5, needs{"team": "billing"}, gives{"handled": true}),
		act("support", 1, needs{"team": "support"}, gives{"handled": true}),
	}
}

func TestAPlanGoesThroughTheMostPromisingOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		outcome  goap.Outcome
		assumed  string
		outcomes []any
	}{
		"the cheapest way on":  {goap.Outcomes("billing", "support", "spam"), "support", []any{"billing", "support", "spam"}},
		"the likelier one":     {goap.Chances(map[string]float64{"billing": 0.6, "support": 0.4}), "billing", []any{"billing", "support"}},
		"one that has a route": {goap.Chances(map[string]float64{"spam": 0.99, "billing": 0.01}), "billing", []any{"spam", "billing"}},
		"any value":            {goap.AnyOutcome(), "support", []any{"billing", "support", "<other>"}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := planOf(t, triage(c.outcome), nil, needs{"handled": true})
			assert.Equal(t, []string{"classify", c.assumed}, plan.Names())
			want := goap.Branch{Action: "classify", Key: "team", Assumed: c.assumed, Outcomes: c.outcomes, Any: name == "any value"}
			assert.Equal(t, []goap.Branch{want}, plan.Branches)
			assert.Equal(t, `gives team = "`+c.assumed+`", which `+c.assumed+" needs", plan.Explain()[0])
		})
	}
}

func TestAMissingOutcomeMeetsNoConditionButNil(t *testing.T) {
	for _, condition := range []any{false, 0, goap.Lte(10), goap.Not("bad"), goap.OneOf(false, 0)} {
		list := actions{act("ask", 1, nil, gives{"answer": goap.AnyOutcome()}), act("go", 1, needs{"answer": condition}, gives{"done": true})}
		assert.Equal(t, []string{"ask", "go"}, planOf(t, list, nil, needs{"done": true}).Names(), "%v", condition)
		assert.Equal(t, []string{"ask"}, planOf(t, list, nil, needs{"answer": condition}).Names(), "%v in the goal", condition)
	}
	list := actions{act("ask", 1, nil, gives{"answer": goap.AnyOutcome()}), act("go", 1, needs{"answer": nil}, gives{"done": true})}
	assert.Equal(t, []string{"go"}, planOf(t, list, nil, needs{"done": true}).Names())
}

func TestAnUnwelcomeAnswerIsNotAskedForAgain(t *testing.T) {
	list := triage(goap.Outcomes("billing", "support", "spam"))
	_, err := tryPlan(t, list, goap.State{"team": "spam"}, needs{"handled": true})
	require.ErrorAs(t, err, new(*goap.NoPlanError))

	list[0].Preconditions = needs{"team": goap.OneOf(nil, "spam")}
	assert.Equal(t, []string{"classify", "support"}, planOf(t, list, goap.State{"team": "spam"}, needs{"handled": true}).Names())
}

func TestAnUnsafeActionIsPlannedOnceWhateverItsOutcomes(t *testing.T) {
	list := actions{
		unsafely(act("draw", 1, nil, gives{"card": goap.Outcomes("red", "black")})),
		act("keep red", 1, needs{"card": "red"}, gives{"red": true, "card": nil}),
		act("keep black", 1, needs{"card": "black"}, gives{"black": true, "card": nil}),
	}
	_, err := tryPlan(t, list, nil, needs{"red": true, "black": true})
	require.ErrorContains(t, err, "by running draw more than once")

	list[0].Repeatable = true
	assert.Len(t, planOf(t, list, nil, needs{"red": true, "black": true}).Branches, 2)
}

func TestAPlanFindsOutBeforeItPrepares(t *testing.T) {
	list := actions{
		unsafely(act("a label", 1, nil, gives{"label": true})),
		act("b address", 1, nil, gives{"address": true}),
		act("screen", 1, nil, gives{"verdict": goap.Outcomes("clean", "fraud")}),
		act("ship", 1, needs{"label": true, "address": true, "verdict": "clean"}, gives{"shipped": true}),
	}
	plan := planOf(t, list, nil, needs{"shipped": true})
	require.Equal(t, []string{"screen", "a label", "b address", "ship"}, plan.Names())
	assert.Equal(t, [][]int{nil, {0}, nil, {1, 2}}, plan.Dependencies(), "only the step that commits waits for the verdict")

	plan = planOf(t, list, nil, needs{"label": true, "verdict": "clean"})
	assert.Equal(t, []string{"screen", "a label"}, plan.Names(), "where it is the goal that rests on the outcome")
}

func TestOutcomesAreChecked(t *testing.T) {
	for want, outcome := range map[string]goap.Outcome{
		"the chances add up to 0.9, not to 1":        goap.Chances(map[string]float64{"a": 0.7, "b": 0.2}),
		`the chance of "a" is 1.5`:                   goap.Chances(map[string]float64{"a": 1.5, "b": -0.5}),
		"the list of outcomes is empty":              goap.Outcomes[string](),
		"the outcome 1 is listed twice":              goap.Outcomes[any](1, 1.0),
		"null cannot be an outcome":                  goap.Outcomes[any]("a", nil),
		"a value that is not a scalar cannot be an ": goap.Outcomes([]int{1}),
	} {
		_, err := goap.NewPlanner(actions{act("ask", 1, nil, gives{"answer": outcome})})
		assert.ErrorContains(t, err, `action "ask": Effects["answer"]: `+want)
	}
}

func TestAnOutcomeIsWrittenAsInAFile(t *testing.T) {
	data, err := json.Marshal(gives{"a": goap.AnyOutcome(), "b": goap.Outcomes(1, 2), "c": goap.Chances(map[bool]float64{true: 0.25, false: 0.75})})
	require.NoError(t, err)
	assert.JSONEq(t, `{"a": {"outcomes": "any"}, "b": {"outcomes": [1, 2]}, "c": {"outcomes": {"true": 0.25, "false": 0.75}}}`, string(data))
	assert.Equal(t, `{outcomes: {"b": 0.75, "a": 0.25}}`, goap.Chances(map[string]float64{"a": 0.25, "b": 0.75}).String())
}
