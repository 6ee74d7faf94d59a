package fault_test

import (
	"fmt"
	"log"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/tune/fault"
)

func ExampleModel_SuccessRates() {
	actions := []goap.ActionSpec{{Name: "search", Group: "api"}, {Name: "fetch", Group: "api"}, {Name: "cache"}}
	model := fault.Model{"search": {FailureRate: 0.5, Outages: fault.Outages{MeanUp: 3 * time.Minute, MeanDown: time.Minute}}}
	rates, err := model.SuccessRates(actions)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rates) // for graph.Config's Planning.SuccessRates
	// Output: map[fetch:0.75 search:0.375]
}

func TestImpossibleProfilesAreRefused(t *testing.T) {
	for want, p := range map[string]fault.Profile{
		"the failure rate is NaN": {FailureRate: math.NaN()},
		"the timeout rate is -1":  {TimeoutRate: -1},
		"add up to 1.5":           {FailureRate: 1, UnknownRate: 0.5},
		"must be from 0":          {Latency: -1},
		"99th percentile":         {Latency: 2, LatencyP99: 1},
		"mean time up":            {Outages: fault.Outages{MeanDown: 1}},
		`fail as "boom"`:          {Outages: fault.Outages{MeanUp: 1, MeanDown: 1, As: "boom"}},
		"at least one call":       {RateLimit: fault.RateLimit{Per: 1}},
	} {
		_, err := fault.Model{"a": p}.Resolve([]goap.ActionSpec{{Name: "a"}})
		assert.ErrorContains(t, err, want)
	}
}

func TestAnUpdateReplacesAGroupsOutagesAndKeepsWhatItDoesNotKnow(t *testing.T) {
	actions := []goap.ActionSpec{{Name: "a", Group: "g"}, {Name: "b", Group: "g"}, {Name: "c"}}
	old, fitted := fault.Outages{MeanUp: 1, MeanDown: 1}, fault.Outages{MeanUp: 2, MeanDown: 2}
	limit := fault.RateLimit{Calls: 1, Per: 1}
	model := fault.Model{"a": {FailureRate: 0.1, RateLimit: limit}, "b": {Latency: 1, Outages: old}, "c": {Outages: old}}

	resolved, err := model.Updated(actions, fault.Model{"a": {Outages: fitted}}).Resolve(actions)
	require.NoError(t, err)
	assert.Equal(t, fault.Model{
		"a": {Outages: fitted, RateLimit: limit}, "b": {Latency: 1, Outages: fitted, RateLimit: limit}, "c": {Outages: old},
	}, resolved)
	assert.Equal(t, old, model["b"].Outages)
}
