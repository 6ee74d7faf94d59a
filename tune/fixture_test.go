package tune_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

const ms = time.Millisecond

func idempotent(attempts int) qos.ActionQos {
	return qos.ActionQos{MaxAttempts: attempts, Idempotent: true}
}

func done(maxReplans int) goals.GoalSpec {
	return goals.GoalSpec{Conditions: goap.Conditions{"done": true}, MaxReplans: maxReplans}
}

func route(name string, cost float64, q qos.ActionQos) goap.ActionSpec {
	return goap.ActionSpec{Name: name, Effects: goap.Effects{"done": true}, Cost: cost, Qos: q}
}

// single is one action, of cost 2, and no replans.
func single(q qos.ActionQos, p fault.Profile) tune.Scenario {
	return tune.Scenario{Actions: []goap.ActionSpec{route("call", 2, q)}, Goal: done(goals.NoReplans), Faults: fault.Model{"call": p}}
}

// mirrored is a cheap action with outages, and a dearer one that does the same.
func mirrored() tune.Scenario {
	return tune.Scenario{
		Actions: []goap.ActionSpec{route("fetch", 1, idempotent(5)), route("mirror", 3, idempotent(2))},
		Goal:    done(1),
		Faults: fault.Model{
			"fetch":  {Latency: 200 * ms, Outages: fault.Outages{MeanUp: 4 * time.Minute, MeanDown: 40 * time.Second}},
			"mirror": {Latency: 600 * ms, FailureRate: 0.3},
		},
	}
}

// pipeline has stages one after another, each with a number of providers. Every action can fail and can be tuned.
func pipeline(stages, providers int) tune.Scenario {
	s := tune.Scenario{
		State: goap.State{"stage0": true}, Faults: fault.Model{},
		Goal:   goals.GoalSpec{Conditions: goap.Conditions{fmt.Sprint("stage", stages): true}, MaxReplans: 3},
		Config: graph.Config{Policy: policy.MaxWallClock(5 * time.Minute)},
	}
	for i := range stages * providers {
		stage, name := i/providers, fmt.Sprint("action", i)
		s.Actions = append(s.Actions, goap.ActionSpec{
			Name: name, Cost: float64(1 + 2*(i%providers)), Qos: idempotent(3),
			Preconditions: goap.Conditions{fmt.Sprint("stage", stage): true}, Effects: goap.Effects{fmt.Sprint("stage", stage+1): true},
		})
		p := fault.Profile{FailureRate: 0.1 * float64(1+i%3), Latency: 200 * ms, LatencyP99: time.Second}
		if i%4 == 0 {
			p.Outages = fault.Outages{MeanUp: 10 * time.Minute, MeanDown: 40 * time.Second}
		}
		s.Faults[name] = p
	}
	return s
}

func simulate(t testing.TB, s tune.Scenario, runs int) *tune.Summary {
	t.Helper()
	summary, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: runs, Seed: 1})
	require.NoError(t, err)
	return summary
}
