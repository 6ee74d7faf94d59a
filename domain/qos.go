package domain

import (
	"time"

	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/qos"
)

// actionQos is the name of a preset, or a mapping of settings.
func actionQos() shape[qos.ActionQos] {
	type q = qos.ActionQos
	presets := choice(map[string]q{"FIRE_ONCE": qos.FireOnce, "RETRY": qos.Retry, "AT_MOST_ONCE": qos.AtMostOnce})
	exhausted := choice(map[string]qos.Exhausted{"replan": qos.ExhaustedReplan, "ban": qos.ExhaustedBan, "abort": qos.ExhaustedAbort})
	growth := choice(map[string]qos.Backoff{"exponential": qos.Exponential, "linear": qos.Linear, "fixed": qos.Fixed})
	setInitial := func(q *q, d time.Duration) { q.BackoffInitial = d }
	setMax := func(q *q, d time.Duration) { q.BackoffMax = d }

	settings := newTable(
		early(field("preset", "The settings to start from, which the other keys adjust.", presets, func(q *q, preset q) { *q = preset })),
		field("max_attempts", "Attempts, the first included; see on_exhausted. Without idempotent, it marks the action as unsafe.",
			count(0), func(q *q, n int) { q.MaxAttempts = n }),
		field("idempotent", "Running it twice under one idempotency key is the same as running it once.",
			boolean(), func(q *q, b bool) { q.Idempotent = b }),
		field("strict", "Any failure may have happened, unless it is known as not applied or permanent; the run is then in doubt.",
			boolean(), func(q *q, b bool) { q.Strict = b }),
		field("on_exhausted", "What follows the last attempt. Default: replan, and each replan allows max_attempts again.",
			exhausted, func(q *q, e qos.Exhausted) { q.OnExhausted = e }),
		field("backoff", "How the delay grows. Default: exponential.", growth, func(q *q, b qos.Backoff) { q.Backoff = b }),
		field("backoff_initial", "The first delay. Default: 250ms.", duration(), setInitial),
		field("backoff_initial_ms", "The first delay, in milliseconds.", milliseconds(), setInitial),
		field("backoff_multiplier", "The growth of an exponential delay. Default: 2.",
			amount(), func(q *q, f float64) { q.BackoffMultiplier = f }),
		field("backoff_max", "The longest delay. Default: 30s.", duration(), setMax),
		field("backoff_max_ms", "The longest delay, in milliseconds.", milliseconds(), setMax),
		field("jitter", "Spreads each delay by up to this fraction, from 0 to 1.", amount(), func(q *q, f float64) { q.Jitter = f }),
		field("timeout", "The time allowed for one attempt.", duration(), func(q *q, d time.Duration) { q.Timeout = d }),
	).either("backoff_initial", "backoff_initial_ms").either("backoff_max", "backoff_max_ms")

	return defined("qos", forked(document.String, presets, settings.shape()))
}
