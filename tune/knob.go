package tune

import (
	"cmp"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// A knob is an action whose retries may be changed, with the values to try, in order. Today's are among them.
type knob struct {
	action      string
	faultyIndex int
	today       qos.ActionQos
	attempts    []int
	backoffs    []time.Duration
}

// A pick indexes a knob's attempts and backoffs.
type pick struct{ attempts, backoff int }

// leastAttempts returns the fewest attempts that keep a QoS in its row of the table, or 0 where the row has no others.
func leastAttempts(q qos.ActionQos) int {
	switch {
	case q.Idempotent:
		return 1
	case q.MaxAttempts > 1:
		return 2
	}
	return 0
}

// firstDelay is BackoffInitial with its default, and under its cap.
func firstDelay(q qos.ActionQos) time.Duration { return q.Delay(1, 0.5) }

func newKnob(action goap.ActionSpec, a *faultyAction, opts Options) knob {
	q := action.Qos
	attempts := slices.DeleteFunc(slices.Clone(opts.Attempts), func(n int) bool { return n < leastAttempts(q) })
	backoffs := sortedWith(opts.Backoffs, firstDelay(q))
	if a.find(func(p fault.Profile) bool { return isShared(p) || p.RateLimit.Calls > 0 || p.RetryAfter > 0 }) == nil {
		backoffs = slices.Compact([]time.Duration{backoffs[0], firstDelay(q)}) // there is nothing to wait out
	}
	return knob{
		action: action.Name, faultyIndex: a.index, today: q,
		attempts: sortedWith(attempts, q.MaxAttempts), backoffs: backoffs,
	}
}

// knobOf returns the index of an action's knob, or -1.
func (t *tuner) knobOf(action string) int {
	return slices.IndexFunc(t.knobs, func(k knob) bool { return k.action == action })
}

func sortedWith[T cmp.Ordered](values []T, also T) []T {
	return slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(values), also))))
}

// present returns the pick that changes nothing.
func (k *knob) present() pick {
	return pick{slices.Index(k.attempts, k.today.MaxAttempts), slices.Index(k.backoffs, firstDelay(k.today))}
}

func (k *knob) qos(p pick) qos.ActionQos {
	q := k.today
	q.MaxAttempts = k.attempts[p.attempts]
	if first := k.backoffs[p.backoff]; first != firstDelay(q) {
		q.BackoffInitial = first
		if q.BackoffMax != 0 {
			q.BackoffMax = max(q.BackoffMax, first)
		}
	}
	return q
}

// failuresToDiffer returns how many attempts in a row must fail before a run can tell two picks apart.
func (k *knob) failuresToDiffer(a, b pick) int {
	if a.backoff != b.backoff {
		return 1
	}
	return max(min(k.attempts[a.attempts], k.attempts[b.attempts]), 1)
}
