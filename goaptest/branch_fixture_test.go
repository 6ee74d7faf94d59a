package goaptest_test

import (
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// manuscript is reviewed, and revised until it is accepted.
func manuscript(verdicts ...string) goaptest.Scenario {
	return goaptest.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"printed": true}},
		Actions: []goap.ActionSpec{
			{Name: "review", Effects: goap.Effects{"verdict": goap.Outcomes(verdicts...)}},
			{Name: "revise", Preconditions: goap.Conditions{"verdict": "revise"}, Effects: goap.Effects{"verdict": nil}, Compensate: neverCalled},
			{Name: "print", Preconditions: goap.Conditions{"verdict": "accept"}, Effects: goap.Effects{"printed": true}, Qos: qos.FireOnce},
		},
	}
}

// fleet discovers three hosts, and stops, patches and starts each, with at most two down.
func fleet() goaptest.Scenario {
	each := []goap.Variable{{Name: "host", List: "hosts"}}
	return goaptest.Scenario{
		Goal:   goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.patched": true, "hosts.*.stopped": false}},
		Config: graph.Config{Parallel: 4, Planning: goap.PlanOptions{Capacity: goap.Resources{"down": 2}}},
		Actions: []goap.ActionSpec{
			{Name: "discover", Effects: goap.Effects{"hosts": goap.Produced()}},
			{Name: "stop", ForEach: each, Preconditions: goap.Conditions{"host.stopped": false},
				Effects: goap.Effects{"host.stopped": true, "down": goap.Add(1)}, Compensate: neverCalled},
			{Name: "patch", ForEach: each, Preconditions: goap.Conditions{"host.stopped": true},
				Effects: goap.Effects{"host.patched": true}, Qos: qos.Retry, Compensate: neverCalled},
			{Name: "start", ForEach: each, Preconditions: goap.Conditions{"host.stopped": true, "host.patched": true},
				Effects: goap.Effects{"host.stopped": false, "down": goap.Add(-1)}, Compensate: neverCalled},
		},
		StandIns: goap.State{"hosts": []string{"web1", "web2", "web3"}},
	}
}
