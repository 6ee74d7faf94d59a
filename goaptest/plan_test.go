package goaptest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
)

func TestPlanAssertionsThatHoldReportNothing(t *testing.T) {
	plan := goaptest.Plan(t, order())
	assert.True(t, plan.Equal("reserve", "charge_card", "ship"))
	assert.True(t, plan.Contains("ship", "reserve"))
	assert.True(t, plan.Never("charge_wallet"))
	assert.True(t, plan.Before("charge_card", "ship"))
	assert.True(t, plan.CostAtMost(3))
}

func TestAFailedPlanAssertionShowsThePlanAndWhyEachStepIsThere(t *testing.T) {
	type plan = *goaptest.PlanAssertions
	for want, assertion := range map[string]func(plan) bool{
		"-charge_wallet\n+charge_card":       func(p plan) bool { return p.Equal("reserve", "charge_wallet", "ship") },
		"the plan lacks charge_wallet":       func(p plan) bool { return p.Contains("ship", "charge_wallet") },
		"the plan has charge_card":           func(p plan) bool { return p.Never("charge_card", "charge_wallet") },
		"ship does not come before reserve":  func(p plan) bool { return p.Before("ship", "reserve") },
		"the plan costs more than 2.5":       func(p plan) bool { return p.CostAtMost(2.5) },
		"no plan was expected\n\nthe plan f": func(p plan) bool { return p.None() },
	} {
		var r recorder
		assert.False(t, assertion(goaptest.Plan(&r, order())), want)
		require.Len(t, r.failures, 1, want)
		assert.Contains(t, r.String(), want)
		assert.Contains(t, r.String(), "2. charge_card (1): gives paid, which ship needs")
	}
}

func TestAMisspeltActionCannotMakeAnAssertionPass(t *testing.T) {
	var r recorder
	assert.False(t, goaptest.Plan(&r, order()).Never("charge_walet"))
	assert.False(t, goaptest.Run(&r, order(), goaptest.Script{}).Calls("charge_walet", 0))
	assert.False(t, goaptest.Run(&r, order(), goaptest.Script{Undos: goaptest.Replies{"charge_walet": nil}}).Replans(0))
	require.Len(t, r.failures, 3)
	for _, failure := range r.failures {
		assert.Contains(t, failure, `there is no action "charge_walet" (did you mean "charge_wallet"?)`)
	}
}

func TestNoPlanIsAssertedWithItsReason(t *testing.T) {
	s := order()
	s.Actions[3].Preconditions = goap.Conditions{"address": goap.Present()}
	assert.True(t, goaptest.Plan(t, s).None("address", "nothing gives"))

	var r recorder
	plan := goaptest.Plan(&r, s)
	assert.False(t, plan.None("budget"))
	assert.False(t, plan.Never("ship"))
	assert.Contains(t, r.failures[0], `does not mention ["budget"]`)
	assert.Contains(t, r.failures[1], "a plan was expected\n\nno plan: ")
}

func TestThePlanOfASequenceIsThePlansOfItsGoals(t *testing.T) {
	s := order()
	s.Goal = goals.Sequence(goals.GoalSpec{Conditions: goap.Conditions{"paid": true}, Replan: goals.EveryAction}, s.Goal)
	goaptest.Plan(t, s).Equal("reserve", "charge_card", "ship")
}

func TestAnInvalidScenarioIsReportedOnce(t *testing.T) {
	s := order()
	s.Actions[0].Cost = -1
	var r recorder
	plan := goaptest.Plan(&r, s)
	assert.False(t, plan.Equal())
	assert.False(t, plan.None())
	require.Len(t, r.failures, 1)
	assert.Contains(t, r.String(), "reserve")
}

func TestGoldenFilesAreWrittenOnRequestAndThenCompared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "testdata", "order.golden")
	var r recorder
	t.Setenv("GOAPTEST_UPDATE", "")
	assert.False(t, goaptest.Plan(&r, order()).Golden(path))
	assert.Contains(t, r.String(), "GOAPTEST_UPDATE=1")

	t.Setenv("GOAPTEST_UPDATE", "1")
	assert.True(t, goaptest.Plan(t, order()).Golden(path))
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "reserve (1)\ncharge_card (1)\nship (1)\n", string(written))

	t.Setenv("GOAPTEST_UPDATE", "")
	require.NoError(t, os.WriteFile(path, []byte("\ufeffreserve (1)\r\n\r\ncharge_card (1) \r\nship (1)"), 0o600))
	assert.True(t, goaptest.Plan(t, order()).Golden(path))

	dearer := order()
	dearer.Actions[1].Cost = 5
	assert.False(t, goaptest.Plan(&r, dearer).Golden(path))
	assert.Contains(t, r.String(), "-charge_card (1)\n+charge_wallet (2)")
}
