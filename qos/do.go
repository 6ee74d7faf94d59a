package qos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/goapher/goapher/internal/action/admission"
	"github.com/goapher/goapher/internal/action/attempt"
)

// Do calls fn until it succeeds or q allows no more attempts, and returns fn's last error.
//
// Each attempt gets a context bounded by q.Timeout, and Do waits for fn to return. A panic in fn is an unknown
// outcome. Having no other route to try, Do waits out a [RetryAfter] even when it is longer than q.BackoffMax.
// It begins no wait that would pass ctx's deadline, and a cancelled ctx ends a wait at once; in both cases the error
// wraps the context's error as well as fn's.
//
// With a [ActionQos.Group], each attempt first waits to be admitted, for as long as ctx allows. That includes waiting for an
// open breaker. A failed probe uses none of the attempts if it did nothing, or is idempotent, unless RetryIf refuses its error.
//
// Where fn may have happened, [Classify] of the error says Unknown. Under [ExhaustedBan] an error that used up the
// attempts is also [Permanent], and under [ExhaustedAbort] it is an [Abort], so that a loop or run around Do stops too.
func Do(ctx context.Context, q ActionQos, fn func(context.Context) error) error {
	if err := q.Validate(); err != nil {
		return fmt.Errorf("invalid QoS: %w", err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	open := false // some attempt may have happened
	var last error
	for number := 1; ; number++ {
		failedProbe, refused, err := q.tryAdmitted(ctx, last != nil, fn)
		switch {
		case refused != nil && last != nil:
			return fmt.Errorf("%w (not retried: %w)", last, refused)
		case refused != nil:
			return uncalledError{refused}
		case err == nil:
			return nil
		}
		failure := q.Classify(err)
		asked := failure.RetryAfter
		failure.RetryAfter = 0
		if open && (q.Strict || failure.NotApplied) {
			failure.add(Failure{Unknown: true}) // a refusal now says nothing about the earlier attempt
		}
		open = open || failure.Unknown

		verdict, delay := q.Decide(failure, number, rand.Float64())
		marks := Failure{Unknown: failure.Unknown, Permanent: verdict == Ban && q.OnExhausted == ExhaustedBan, Abort: verdict == AbortRun}
		free := failedProbe && (failure.NotApplied || q.Idempotent) && !failure.Abort && (failure.Retry == nil || *failure.Retry)
		if free {
			marks = Failure{Unknown: failure.Unknown}
		}
		if marks.Permanent || marks.Abort || marks.Unknown && !Classify(err).Unknown {
			err = marks.Mark(err)
		}
		if last = err; free {
			number--
			continue
		}
		if verdict != TryAgain {
			return err
		}
		if stop := wait(ctx, max(delay, asked)); stop != nil {
			return fmt.Errorf("%w (not retried: %w)", err, stop)
		}
	}
}

// tryAdmitted makes one attempt, once any group has admitted it. refused is why that did not.
func (q ActionQos) tryAdmitted(ctx context.Context, retry bool, fn func(context.Context) error) (failedProbe bool, refused, err error) {
	if q.Group == nil {
		return false, nil, try(ctx, q.Timeout, fn)
	}
	permit, refused := q.Group.admit(ctx, retry, q.Idempotent)
	if refused != nil {
		return false, refused, nil
	}
	call := admission.GroupOf(q.Group).BeginNow(permit)
	err = try(ctx, q.Timeout, fn)
	return call.End(ctx, err) == admission.Failed && permit.Probe, nil, err
}

func try(ctx context.Context, timeout time.Duration, fn func(context.Context) error) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	_, err := attempt.Protect(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, fn(ctx) })
	return err
}

func wait(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= d {
		return context.DeadlineExceeded
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
