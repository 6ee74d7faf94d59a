package planreport_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/planreport"
)

func TestAStageAfterOutcomesHasOnlyEstimates(t *testing.T) {
	dom, err := domain.Parse("spare.yaml", []byte(`sequence: [{goal: {a: ok}}, {goal: {b: ok}}]
state: {spare: true}
actions:
  - {name: a, effects: {a: {outcomes: {ok: 0.5, bad: 0.5}}}}
  - {name: mend, preconditions: {a: bad, spare: true}, effects: {a: ok, spare: false}}
  - {name: b, preconditions: {spare: true}, effects: {b: ok}}`), domain.Options{})
	require.NoError(t, err)
	planner, err := goap.NewPlanner(dom.Actions)
	require.NoError(t, err)
	legs, err := dom.Plan(t.Context(), planner, goap.PlanOptions{})
	require.NoError(t, err)

	first, err := planreport.New(dom, legs[:1], nil)
	require.NoError(t, err)
	assert.False(t, first.Sampled)
	both, err := planreport.New(dom, legs, nil)
	require.NoError(t, err)
	assert.True(t, both.Sampled, "the first stage may use up the spare")
}
