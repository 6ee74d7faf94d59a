package qos_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/qos"
)

// do runs Do on a function that returns errs in turn and then succeeds. It returns when each call was made.
func do(ctx context.Context, q qos.ActionQos, errs ...error) (calls []time.Duration, err error) {
	began := time.Now()
	err = qos.Do(ctx, q, func(context.Context) error {
		if calls = append(calls, time.Since(began)); len(calls) > len(errs) {
			return nil
		}
		return errs[len(calls)-1]
	})
	return calls, err
}

func TestDoRetriesWhatTheQosAllows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		safe, unsafe := qos.ActionQos{MaxAttempts: 3, Idempotent: true, BackoffInitial: time.Second}, qos.ActionQos{MaxAttempts: 3}

		calls, err := do(t.Context(), safe, errPlain, qos.RetryAfter(errPlain, time.Hour))
		assert.NoError(t, err)
		assert.Equal(t, []time.Duration{0, time.Second, time.Second + time.Hour}, calls)

		calls, err = do(t.Context(), safe, errPlain, errPlain, errPlain)
		assert.Equal(t, errPlain, err)
		assert.Len(t, calls, 3)

		calls, err = do(t.Context(), unsafe, qos.NotApplied(errPlain), context.DeadlineExceeded)
		assert.True(t, qos.Classify(err).Unknown)
		assert.Len(t, calls, 2)

		calls, _ = do(t.Context(), qos.FireOnce, qos.NotApplied(errPlain))
		assert.Len(t, calls, 1)
	})
}

func TestDoEndsAWaitWithItsContextAndBeginsNonePastTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := qos.ActionQos{MaxAttempts: 3, Idempotent: true, BackoffInitial: time.Minute}, time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := do(ctx, q, errPlain)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Zero(t, time.Since(began))

		ctx, cancel = context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err = do(ctx, q, errPlain)
		assert.ErrorIs(t, err, context.Canceled)
		assert.ErrorIs(t, err, errPlain)
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestDoTakesATimeoutOrAPanicForAnUnknownOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := qos.ActionQos{MaxAttempts: 3, Timeout: time.Second}
		err := qos.Do(t.Context(), q, func(ctx context.Context) error { <-ctx.Done(); return qos.NotApplied(errPlain) })
		assert.Equal(t, unknown, qos.Classify(err))
		assert.Equal(t, unknown, qos.Classify(qos.Do(t.Context(), q, func(context.Context) error { panic("oops") })))
	})
}

// lateTimer is a context whose deadline passes before its timer fires.
type lateTimer struct {
	context.Context
	deadline time.Time
}

func (c lateTimer) Deadline() (time.Time, bool) { return c.deadline, true }

func TestAnErrorAtTheDeadlineIsUnknownThoughTheContextHasNotEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for took, want := range map[time.Duration]qos.Failure{time.Second - 1: notApplied, time.Second: unknown} {
			err := qos.Do(lateTimer{t.Context(), time.Now().Add(time.Second)}, qos.FireOnce, func(context.Context) error {
				time.Sleep(took)
				return qos.NotApplied(errPlain)
			})
			assert.Equal(t, want, qos.Classify(err), took)
		}
	})
}

func TestDoMarksItsErrorWithHowTheAttemptsEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refused, declined := qos.NotApplied(errPlain), qos.Permanent(errPlain)
		safe := qos.ActionQos{MaxAttempts: 2, Idempotent: true}
		strict, aborting := safe, safe
		strict.Strict, aborting.OnExhausted = true, qos.ExhaustedAbort
		for name, c := range map[string]struct {
			q    qos.ActionQos
			errs []error
			want qos.Failure
		}{
			"strict":                    {qos.AtMostOnce, []error{errPlain}, unknown},
			"text":                      {qos.FireOnce, []error{errors.New("socket hang up")}, unknown},
			"ban":                       {qos.AtMostOnce, []error{refused, refused, refused}, qos.Failure{NotApplied: true, Permanent: true}},
			"no ban was asked for":      {qos.FireOnce, []error{refused}, notApplied},
			"abort":                     {aborting, []error{errPlain, errPlain}, qos.Failure{Abort: true}},
			"a refusal after a timeout": {safe, []error{context.DeadlineExceeded, refused}, unknown},
			"a failure after a timeout": {safe, []error{context.DeadlineExceeded, errPlain}, qos.Failure{}},
			"strict keeps a doubt":      {strict, []error{errPlain, declined}, qos.Failure{Unknown: true, Permanent: true}},
		} {
			calls, err := do(t.Context(), c.q, c.errs...)
			assert.Len(t, calls, len(c.errs), name)
			assert.Equal(t, c.want, qos.Classify(err), name)
			assert.ErrorIs(t, err, c.errs[len(c.errs)-1], name)
		}
	})
}

func TestDoCallsNothingUnderAnInvalidQosOrAnEndedContext(t *testing.T) {
	calls, err := do(t.Context(), qos.ActionQos{MaxAttempts: -1})
	assert.ErrorContains(t, err, "invalid QoS")
	assert.Empty(t, calls)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	calls, err = do(ctx, qos.Retry)
	assert.Equal(t, context.Canceled, err)
	assert.Empty(t, calls)
}

func TestDoStopsAtASuccessAndRetriesWithinItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		calls, err := do(ctx, qos.Retry, errPlain)
		assert.NoError(t, err)
		assert.Len(t, calls, 2)
	})
}

func TestDoKeepsADoubtThroughLaterFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := qos.ActionQos{MaxAttempts: 3, Idempotent: true}
		_, err := do(t.Context(), q, context.DeadlineExceeded, errPlain, qos.NotApplied(errPlain))
		assert.Equal(t, unknown, qos.Classify(err))

		_, err = do(t.Context(), qos.FireOnce, context.DeadlineExceeded)
		assert.Equal(t, context.DeadlineExceeded, err, "an error that shows the doubt is returned as it is")
	})
}
