package policy_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/policy"
)

func TestTimeLimitIsWhenARunIsSureToBeStopped(t *testing.T) {
	minute, hour, other := policy.MaxWallClock(time.Minute), policy.MaxWallClock(time.Hour), policy.MaxActions(3)
	for i, c := range []struct {
		policy policy.Policy
		want   time.Duration
	}{
		{nil, 0}, {other, 0}, {hour, time.Hour}, {policy.AllOf(), 0}, {policy.AllOf(hour, other), 0},
		{policy.FirstOf(other, hour, nil, policy.FirstOf(minute)), time.Minute}, {policy.AllOf(minute, hour), time.Hour},
	} {
		limit, limited := policy.TimeLimit(c.policy)
		assert.Equal(t, c.want, limit, i)
		assert.Equal(t, c.want > 0, limited, i)
	}
}
