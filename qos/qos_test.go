package qos_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
)

func delays(q qos.ActionQos, n int) (all []time.Duration) {
	for attempt := 1; attempt <= n; attempt++ {
		all = append(all, q.Delay(attempt, 0.5))
	}
	return all
}

func TestEachKindOfBackoffGrowsToItsCap(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	assert.Equal(t, []time.Duration{250 * ms, 500 * ms, s, 2 * s, 4 * s, 8 * s, 16 * s, 30 * s, 30 * s}, delays(qos.ActionQos{}, 9))
	assert.Equal(t, []time.Duration{s, 3 * s, 9 * s, 10 * s}, delays(qos.ActionQos{BackoffInitial: s, BackoffMultiplier: 3, BackoffMax: 10 * s}, 4))
	assert.Equal(t, []time.Duration{s, 2 * s, 3 * s, 3 * s}, delays(qos.ActionQos{Backoff: qos.Linear, BackoffInitial: s, BackoffMax: 3 * s}, 4))
	assert.Equal(t, []time.Duration{time.Minute, time.Minute}, delays(qos.ActionQos{Backoff: qos.Fixed, BackoffInitial: time.Minute}, 2))
}

func TestBackoffGoesOnPastFifteenMinutes(t *testing.T) {
	assert.Equal(t, 1024*time.Hour, qos.ActionQos{BackoffInitial: time.Hour, BackoffMax: 2000 * time.Hour}.Delay(11, 0.5))
}

func TestJitterSpreadsADelayEitherWay(t *testing.T) {
	q := qos.ActionQos{BackoffInitial: time.Second, Jitter: 0.25}
	assert.Equal(t, 750*time.Millisecond, q.Delay(1, 0))
	assert.Equal(t, 1250*time.Millisecond, q.Delay(1, 1))
}

func TestNoDelayOverflowsOrPassesTheCap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		limit := max(time.Duration(math.MaxInt64-r.Int64N(3))>>r.IntN(63), 1)
		q := qos.ActionQos{
			Backoff:        []qos.Backoff{qos.Exponential, qos.Linear, qos.Fixed}[r.IntN(3)],
			BackoffInitial: limit >> r.IntN(63), BackoffMultiplier: math.Pow(2, float64(r.IntN(1000)>>r.IntN(10))),
			BackoffMax: limit, Jitter: r.Float64(),
		}
		delay := q.Delay(1+r.IntN(5000), r.Float64())
		require.True(t, 0 <= delay && delay <= limit, "%+v gives %v", q, delay)
	}
}

func TestValidateReportsEveryImpossibleSetting(t *testing.T) {
	err := qos.ActionQos{
		MaxAttempts: -1, OnExhausted: "panic", Backoff: "cubic", BackoffInitial: 2, BackoffMax: 1, BackoffMultiplier: math.NaN(), Jitter: 2, Timeout: -1,
	}.Validate()
	for _, want := range []string{"max attempts", "panic", "cubic", "longer than the maximum", "multiplier", "jitter", "timeout"} {
		assert.ErrorContains(t, err, want)
	}
	for _, q := range []qos.ActionQos{{}, qos.FireOnce, qos.AtMostOnce, qos.Retry} {
		assert.NoError(t, q.Validate())
	}
}

func TestValidateTakesEachSettingUpToItsBounds(t *testing.T) {
	for _, q := range []qos.ActionQos{
		{OnExhausted: qos.ExhaustedReplan}, {Backoff: qos.Exponential}, {Backoff: qos.Linear}, {Backoff: qos.Fixed},
		{BackoffInitial: 1, BackoffMax: 1}, {BackoffMultiplier: 1}, {Jitter: 1},
	} {
		assert.NoError(t, q.Validate(), "%+v", q)
	}
	for _, q := range []qos.ActionQos{
		{BackoffInitial: -1}, {BackoffMax: -1}, {BackoffMultiplier: 0.5}, {BackoffMultiplier: math.Inf(1)}, {Jitter: -0.1}, {Jitter: math.NaN()},
	} {
		assert.Error(t, q.Validate(), "%+v", q)
	}
}
