package policy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/policy"
)

type (
	progress = policy.Progress
	next     = policy.Attempt
)

func usd(n float64) map[string]float64 { return map[string]float64{"usd": n} }

func TestEachPolicyStopsJustPastItsLimit(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct {
		name        string
		policy      policy.Policy
		within, out progress
	}{
		{"MaxActions(2)", policy.MaxActions(2), progress{Attempts: 1}, progress{Attempts: 2}},
		{"MaxCost(0.3)", policy.MaxCost(0.3), progress{Cost: tenth + tenth, Next: next{Cost: tenth}}, progress{Cost: 0.3, Next: next{Cost: tenth}}},
		{"MaxWallClock(1s)", policy.MaxWallClock(time.Second), progress{Elapsed: time.Second - 1}, progress{Elapsed: time.Second}},
		{"MaxWallClock(1s)", policy.MaxWallClock(time.Second), progress{Next: next{Wait: time.Second - 1}}, progress{Elapsed: 1, Next: next{Wait: 1<<63 - 1}}},
		{"MaxSpend(usd, 1)", policy.MaxSpend("usd", 1), progress{Spend: usd(0.5), Next: next{Uses: usd(0.5)}}, progress{Spend: usd(0.5), Next: next{Uses: usd(0.6)}}},
		{"MaxSpend(usd, 1)", policy.MaxSpend("usd", 1), progress{Spend: usd(1)}, progress{Spend: usd(1), Overspend: usd(1)}},
		{"OnStuck(3)", policy.OnStuck(3), progress{Repeats: 2}, progress{Repeats: 3}},
	} {
		_, stop := c.policy.Check(c.within)
		assert.False(t, stop, c.name)
		reason, stop := c.policy.Check(c.out)
		assert.True(t, stop, c.name)
		assert.Contains(t, reason, c.name)
	}
}

func TestPoliciesCompose(t *testing.T) {
	stops := func(p policy.Policy, attempts int) bool {
		_, stop := p.Check(progress{Attempts: attempts})
		return stop
	}
	two, four := policy.MaxActions(2), policy.MaxActions(4)
	assert.False(t, stops(policy.FirstOf(nil, four, two), 1))
	assert.True(t, stops(policy.FirstOf(nil, four, two), 2))
	assert.False(t, stops(policy.AllOf(nil, four, two), 3))
	assert.True(t, stops(policy.AllOf(nil, four, two), 4))
	assert.False(t, stops(policy.AllOf(), 9))
	assert.False(t, stops(policy.FirstOf(), 9))
}

func ExampleFunc() {
	patience := policy.Func(func(p policy.Progress) (string, bool) {
		return "patience: " + p.Next.Action + " is too far off", p.Next.Wait > time.Minute
	})
	limits := policy.FirstOf(policy.MaxActions(20), policy.MaxSpend("usd", 0.5), patience)
	fmt.Println(limits.Check(policy.Progress{Next: policy.Attempt{Action: "fetch", Wait: time.Hour}}))
	// Output: patience: fetch is too far off true
}
