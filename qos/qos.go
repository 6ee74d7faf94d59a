package qos

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// ActionQos says how an action may be retried. Idempotent and MaxAttempts choose one of four behaviours:
//
//   - Neither is set: one attempt. A replan may run the action again, and an unknown outcome is a failure.
//   - Idempotent: retried on any error that is not permanent.
//   - Not idempotent, MaxAttempts > 1: unsafe. Retried only on errors that show that nothing happened.
//   - Not idempotent, MaxAttempts 1: unsafe, and never run again after a failure. This is [FireOnce].
//
// An unknown outcome leaves an unsafe action in doubt.
type ActionQos struct {
	// MaxAttempts counts the first attempt too.
	MaxAttempts int
	// Idempotent promises that running the action twice under one idempotency key is the same as running it once.
	Idempotent bool

	// Backoff is how the delay grows. The zero value is [Exponential].
	Backoff Backoff
	// BackoffInitial is the first delay. Zero means 250 ms.
	BackoffInitial time.Duration
	// BackoffMultiplier is the growth of an exponential delay. Zero means 2.
	BackoffMultiplier float64
	// BackoffMax caps every delay but a server's [RetryAfter]. Zero means 30 s, or BackoffInitial if that is longer.
	BackoffMax time.Duration
	// Jitter spreads each delay by up to this fraction either way, from 0 to 1.
	Jitter float64

	// Timeout bounds one attempt. Zero means no bound.
	Timeout time.Duration
	// RetryIf replaces the choice of which errors are retried. It is not asked about a permanent error or an abort,
	// and cannot retry an unsafe action whose outcome is unknown.
	RetryIf func(error) bool
}

var (
	// FireOnce is for an action that must never happen twice: it gets one attempt in a run.
	FireOnce = ActionQos{MaxAttempts: 1}

	// Retry suits most idempotent calls to a service: four attempts, about 0.25, 0.5 and 1 s apart.
	Retry = ActionQos{MaxAttempts: 4, Idempotent: true, Jitter: 0.2}
)

// Unsafe reports whether running the action twice could do harm.
func (q ActionQos) Unsafe() bool { return q.MaxAttempts > 0 && !q.Idempotent }

// Validate reports every setting that is impossible.
func (q ActionQos) Validate() error {
	var errs []error
	refuse := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }

	if q.MaxAttempts < 0 {
		refuse("max attempts is %d: it cannot be negative", q.MaxAttempts)
	}
	if q.Backoff != "" && q.Backoff != Exponential && q.Backoff != Linear && q.Backoff != Fixed {
		refuse("backoff is %q: use %s, %s or %s", q.Backoff, Exponential, Linear, Fixed)
	}
	if q.BackoffInitial < 0 {
		refuse("the initial backoff is %v: it cannot be negative", q.BackoffInitial)
	}
	if q.BackoffMax < 0 {
		refuse("the maximum backoff is %v: it cannot be negative", q.BackoffMax)
	}
	if q.BackoffMax > 0 && q.BackoffInitial > q.BackoffMax {
		refuse("the initial backoff (%v) is longer than the maximum (%v)", q.BackoffInitial, q.BackoffMax)
	}
	if m := q.BackoffMultiplier; m != 0 && (m < 1 || math.IsNaN(m) || math.IsInf(m, 0)) {
		refuse("the backoff multiplier is %v: it must be a finite number, at least 1", m)
	}
	if q.Jitter < 0 || q.Jitter > 1 || math.IsNaN(q.Jitter) {
		refuse("jitter is %v: it must be a fraction from 0 to 1", q.Jitter)
	}
	if q.Timeout < 0 {
		refuse("the timeout is %v: it cannot be negative", q.Timeout)
	}
	return errors.Join(errs...)
}
