package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/tune/fault"
)

func TestAProfileIsReadAsItPrintsItself(t *testing.T) {
	want := fault.Profile{
		FailureRate: 0.1, RefusalRate: 0.2, UnknownRate: 0.3, TimeoutRate: 1e-7, PermanentRate: 0.05,
		RetryAfter: time.Second, Latency: 20 * time.Microsecond, LatencyP99: 90 * time.Second,
		Outages:   fault.Outages{MeanUp: time.Hour, MeanDown: time.Minute, As: fault.Timeout},
		RateLimit: fault.RateLimit{Calls: 3, Per: time.Minute},
	}
	assert.Equal(t, fault.Model{"a": want}, parse(t, withKeys("faults: "+want.String())).Faults)
}

func TestFaultsChangeThePlanOnlyWhereTheFileAsks(t *testing.T) {
	const routes = `
goal: {done: true}
actions:
  - {name: cheap, effects: {done: true}, cost: 1, faults: {failure_rate: 0.8}}
  - {name: reliable, effects: {done: true}, cost: 3}
`
	for text, want := range map[string]string{routes: "cheap", routes + "failure_aware: true": "reliable"} {
		dom := parse(t, text)
		planner, err := goap.NewPlanner(dom.Actions)
		require.NoError(t, err)
		legs, err := dom.Plan(t.Context(), planner, goap.PlanOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, legs[0].Plan.Steps[0].Action)
	}
}
