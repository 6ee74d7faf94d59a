package admission

import "time"

// A breaker is closed, open until a time or by hand, or half-open once that time has passed.
type breaker struct {
	// Failures counts those in a row while it is closed.
	Failures int       `json:"failures,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
	ByHand   bool      `json:"by_hand,omitempty"`
	// Probe is the place of the probe that is out. IdempotentBy is when an idempotent attempt is due to offer itself as one.
	Probe        int       `json:"probe,omitempty"`
	IdempotentBy time.Time `json:"idempotent_by,omitzero"`
}

func (b *breaker) open(now time.Time) bool     { return b.ByHand || now.Before(b.Until) }
func (b *breaker) halfOpen(now time.Time) bool { return !b.Until.IsZero() && !b.open(now) }

// lookAgain returns when those who wait for an open breaker should ask again: as its cooldown ends, and before that from
// time to time, since a person may close it. The longer it has been open, the less often. It is zero unless it is open.
func (b *breaker) lookAgain(now time.Time) time.Time {
	if !b.open(now) {
		return time.Time{}
	}
	again := now.Add(min(max(now.Sub(b.Since)/10, 5*time.Second), 30*time.Second))
	if b.ByHand {
		return again
	}
	return earliest(again, b.Until)
}

// takesProbe reports whether an attempt may be the probe. One that is not idempotent lets such a one go first.
func (b *breaker) takesProbe(now time.Time, idempotent bool) bool {
	return b.Probe == 0 && (idempotent || now.After(b.IdempotentBy.Add(2*patience)))
}

// record takes in how a call went, and reports whether that closed the breaker. Once it has opened, only a probe counts.
func (b *breaker) record(settings *Settings, now time.Time, op *Op) (closed bool) {
	probe := b.Probe != 0 && op.Permit.ID == b.Probe
	switch {
	case settings.Failures == 0 && !probe, b.ByHand, !b.Until.IsZero() && !probe:
	case op.Result == Answered:
		*b = breaker{}
		return probe
	case op.Result != Failed:
		b.Probe = 0
	case probe || b.Failures+1 >= settings.Failures:
		*b = breaker{Since: now, Until: now.Add(settings.Cooldown)}
	default:
		b.Failures++
	}
	return false
}
