package qos

import "time"

// Verdict is what follows a failed attempt.
type Verdict string

// The verdicts of [ActionQos.Decide].
const (
	// TryAgain: retry after the delay.
	TryAgain Verdict = "try_again"
	// GiveUp: look for another route. The action may run again once the delay has passed.
	GiveUp Verdict = "give_up"
	// Ban: the action must not run again.
	Ban Verdict = "ban"
	// Doubt: an unsafe or strict action may have happened. Nothing may go on until that is known.
	Doubt Verdict = "doubt"
	// AbortRun: the action must not run again, and no other route may be tried. Only [ExhaustedAbort] leads to it.
	AbortRun Verdict = "abort"
)

// Decide is the retry decision. It takes what the failed attempt's error said, the attempt's number from 1,
// and a number from 0 to 1 that places the jitter. It returns the verdict, and the least wait before the action
// runs again.
func (q ActionQos) Decide(f Failure, attempt int, random float64) (Verdict, time.Duration) {
	harmless := !q.Unsafe() || f.NotApplied
	retryable := harmless
	if f.Retry != nil {
		retryable = *f.Retry
	}
	hopeless := f.Permanent || f.Abort || q.Unsafe() && q.MaxAttempts == 1 || !harmless && !retryable
	exhausted := hopeless || !retryable || attempt >= q.MaxAttempts

	switch {
	case f.Unknown && (q.Unsafe() || q.Strict && exhausted):
		return Doubt, 0
	case exhausted && q.OnExhausted == ExhaustedAbort:
		return AbortRun, 0
	case hopeless, exhausted && q.OnExhausted == ExhaustedBan:
		return Ban, 0
	case q.MaxAttempts == 0:
		return GiveUp, f.RetryAfter
	}
	delay := max(q.Delay(attempt, random), f.RetryAfter)
	// A long wait is a reason to try other routes first, but not with a strict action's outcome open.
	if exhausted || f.RetryAfter > q.maxDelay() && (!q.Strict || !f.Unknown) {
		return GiveUp, delay
	}
	return TryAgain, delay
}
