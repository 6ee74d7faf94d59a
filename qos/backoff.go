package qos

import (
	"cmp"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// Backoff is the way in which the delay between attempts grows.
type Backoff string

// The kinds of backoff, with the delays that each gives from 1 s.
const (
	Exponential Backoff = "exponential" // 1 s, 2 s, 4 s
	Linear      Backoff = "linear"      // 1 s, 2 s, 3 s
	Fixed       Backoff = "fixed"       // 1 s, 1 s, 1 s
)

const (
	defaultInitial    = 250 * time.Millisecond
	defaultMultiplier = 2
	defaultMax        = 30 * time.Second
)

// Delay is the wait after the given failed attempt, counted from 1. It never exceeds the cap.
// The jitter is placed by random, from 0 (shortest) to 1 (longest); 0.5 gives the plain delay.
func (q ActionQos) Delay(attempt int, random float64) time.Duration {
	limit := q.maxDelay()
	first := min(cmp.Or(q.BackoffInitial, defaultInitial), limit)

	delay := first
	switch q.Backoff {
	case Fixed:
	case Linear:
		delay = scale(first, float64(max(attempt, 1)), limit)
	default:
		delay = exponential(first, cmp.Or(q.BackoffMultiplier, defaultMultiplier), limit, attempt)
	}
	if q.Jitter == 0 {
		return delay
	}
	// The conversion rounds the product, so that machines that fuse multiply and add give the same delay.
	return scale(delay, 1+float64(q.Jitter*(2*random-1)), limit)
}

func (q ActionQos) maxDelay() time.Duration {
	return cmp.Or(q.BackoffMax, max(defaultMax, q.BackoffInitial))
}

// exponential leaves the library's own jitter off, since it cannot be seeded, and its limit on elapsed time too.
func exponential(first time.Duration, multiplier float64, limit time.Duration, attempt int) time.Duration {
	series := backoff.ExponentialBackOff{
		InitialInterval: first, Multiplier: multiplier, MaxInterval: limit, Clock: stoppedClock{},
	}
	series.Reset()
	delay := series.NextBackOff()
	for range attempt - 1 {
		next := series.NextBackOff()
		if next == delay {
			break
		}
		delay = next
	}
	return min(delay, limit)
}

// scale multiplies d without overflow.
func scale(d time.Duration, factor float64, limit time.Duration) time.Duration {
	if product := float64(d) * factor; product < float64(limit) {
		return time.Duration(product)
	}
	return limit
}

type stoppedClock struct{}

func (stoppedClock) Now() time.Time { return time.Time{} }
