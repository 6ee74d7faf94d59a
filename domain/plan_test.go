package domain_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
)

func compile(t *testing.T, text string) (*domain.Domain, *goap.Planner) {
	t.Helper()
	dom := parse(t, text)
	planner, err := goap.NewPlanner(dom.Actions)
	require.NoError(t, err)
	return dom, planner
}

// twice returns a domain that must count to 1 and then to 2, and its planned steps. The cheap way has a further key.
func twice(t *testing.T, key string) (dom *domain.Domain, steps []string) {
	t.Helper()
	dom, planner := compile(t, `
sequence: [{goal: {n: 1}}, {goal: {n: 2}}]
limits: {budget: {usd: 3}}
actions:
  - {name: cheap, effects: {n: {add: 1}}, cost: 1, run: "true", `+key+`}
  - {name: dear, effects: {n: {add: 1}}, cost: 5, run: "true"}`)
	legs, err := dom.Plan(t.Context(), planner, goap.PlanOptions{})
	require.NoError(t, err)
	for _, leg := range legs {
		steps = append(steps, leg.Plan.Names()...)
	}
	return dom, steps
}

func TestAnUnsafeActionIsPlannedOnceInASequence(t *testing.T) {
	dom, steps := twice(t, "qos: FIRE_ONCE")
	assert.Equal(t, []string{"cheap", "dear"}, steps)
	assert.Equal(t, 6.0, run(t, dom).Cost)
}

func TestTheFilesBudgetIsForTheWholeSequence(t *testing.T) {
	dom, steps := twice(t, "uses: {usd: 2}")
	assert.Equal(t, []string{"cheap", "dear"}, steps)
	result := run(t, dom)
	assert.NoError(t, result.Err())
	assert.Equal(t, goap.Resources{"usd": 2}, result.Spend)
}

func TestNoPlanNamesTheStageAndEachAlternative(t *testing.T) {
	dom, planner := compile(t, "sequence: [{goal: {}}, {any_of: [{goal: {left: true}}, {goal: {right: true}}]}]\nactions: []")
	_, err := dom.Plan(t.Context(), planner, goap.PlanOptions{})
	_, proven := errors.AsType[*goap.NoPlanError](err)
	assert.True(t, proven)
	assert.Regexp(t, `^goal 2 of 2: .*left.*\n.*right`, err.Error())
}

func TestWarningsHoldForTheWholeFile(t *testing.T) {
	dom, planner := compile(t, `any_of: [{goal: {a: true}}, {goal: {b: true}}]
limits: {budget: {uds: 1}}
state: {my-key: 1, my_key: 2}
actions:
  - {name: a, effects: {a: true}, uses: {usd: 1}, run: x}
  - {name: b, effects: {b: true}}
  - {name: idle, effects: {c: true}}`)
	warnings := dom.Warnings(planner)
	require.Len(t, warnings, 3, fmt.Sprint(warnings))
	assert.EqualError(t, warnings[0], `d.yaml: the budget limits "uds", which no action uses`)
	assert.ErrorContains(t, warnings[1], `the keys "my-key" and "my_key" would both be $STATE_MY_KEY`)
	assert.ErrorContains(t, warnings[2], `d.yaml:7: action "idle": never matters`)
}

func TestPlanChoosesAsARunDoes(t *testing.T) {
	const text = `
any_of: [{goal: {far: true}}, {goal: {near: true}}]
actions:
  - {name: leave, effects: {out: true}, run: "true"}
  - {name: arrive, preconditions: {out: true}, effects: {far: true}, run: "true"}
  - {name: stroll, effects: {near: true}, run: "true"}
  - {name: taxi, cost: 9, effects: {near: true}, run: "true"}`
	for excluded, want := range map[string][]string{"": {"stroll"}, "stroll": {"leave", "arrive"}} {
		dom, planner := compile(t, text)
		dom.Config.Planning.Exclude = []string{excluded}
		legs, err := dom.Plan(t.Context(), planner, goap.PlanOptions{Exclude: []string{"taxi"}})
		require.NoError(t, err)
		assert.Equal(t, want, legs[0].Plan.Names())

		var ran []string
		for _, attempt := range run(t, dom).Attempts {
			ran = append(ran, attempt.Action)
		}
		assert.Equal(t, want, ran)
	}
}
