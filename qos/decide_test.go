package qos_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/qos"
)

func TestDecideFollowsTheQosAndTheFailure(t *testing.T) {
	const s = time.Second
	safe := qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: s, BackoffMax: 10 * s}
	unsafe, strict, banning, aborting := safe, safe, safe, safe
	unsafe.Idempotent, strict.Strict = false, true
	banning.OnExhausted, aborting.OnExhausted = qos.ExhaustedBan, qos.ExhaustedAbort
	payment := qos.AtMostOnce
	payment.BackoffInitial = s
	plain, permanent := qos.Failure{}, qos.Failure{Permanent: true}

	for name, c := range map[string]struct {
		q       qos.ActionQos
		failure qos.Failure
		attempt int
		verdict qos.Verdict
		delay   time.Duration
	}{
		"no QoS":                          {qos.ActionQos{}, unknown, 1, qos.GiveUp, 0},
		"no QoS, asked to wait":           {qos.ActionQos{}, qos.Failure{RetryAfter: s}, 1, qos.GiveUp, s},
		"no QoS, strict":                  {qos.ActionQos{Strict: true}, unknown, 1, qos.Doubt, 0},
		"no QoS, ban":                     {qos.ActionQos{OnExhausted: qos.ExhaustedBan}, plain, 1, qos.Ban, 0},
		"idempotent":                      {safe, unknown, 1, qos.TryAgain, s},
		"idempotent, used up":             {safe, unknown, 2, qos.GiveUp, 2 * s},
		"idempotent, permanent":           {safe, permanent, 1, qos.Ban, 0},
		"idempotent, abort":               {safe, qos.Failure{Abort: true}, 1, qos.Ban, 0},
		"idempotent, RetryIf declines":    {safe, qos.Failure{Retry: new(false)}, 1, qos.GiveUp, s},
		"a wait at the cap":               {safe, qos.Failure{RetryAfter: 10 * s}, 1, qos.TryAgain, 10 * s},
		"a wait past the cap":             {safe, qos.Failure{Unknown: true, RetryAfter: 11 * s}, 1, qos.GiveUp, 11 * s},
		"unsafe, plain":                   {unsafe, plain, 1, qos.Ban, 0},
		"unsafe, RetryIf accepts":         {unsafe, qos.Failure{Retry: new(true)}, 1, qos.TryAgain, s},
		"unsafe, unknown":                 {unsafe, qos.Failure{Unknown: true, Retry: new(true)}, 1, qos.Doubt, 0},
		"unsafe, refused":                 {unsafe, notApplied, 1, qos.TryAgain, s},
		"fire once, refused":              {qos.FireOnce, notApplied, 1, qos.Ban, 0},
		"strict, attempts left":           {strict, unknown, 1, qos.TryAgain, s},
		"strict, used up":                 {strict, unknown, 2, qos.Doubt, 0},
		"strict, used up by a refusal":    {strict, notApplied, 2, qos.GiveUp, 2 * s},
		"strict, unknown and permanent":   {strict, qos.Failure{Unknown: true, Permanent: true}, 1, qos.Doubt, 0},
		"strict, open, past the cap":      {strict, qos.Failure{Unknown: true, RetryAfter: 11 * s}, 1, qos.TryAgain, 11 * s},
		"strict, refused, past the cap":   {strict, qos.Failure{NotApplied: true, RetryAfter: 11 * s}, 1, qos.GiveUp, 11 * s},
		"ban, attempts left":              {banning, plain, 1, qos.TryAgain, s},
		"ban, used up":                    {banning, plain, 2, qos.Ban, 0},
		"abort, attempts left":            {aborting, plain, 1, qos.TryAgain, s},
		"abort, used up":                  {aborting, plain, 2, qos.AbortRun, 0},
		"abort, permanent":                {aborting, permanent, 1, qos.AbortRun, 0},
		"abort yields to a doubt":         {qos.ActionQos{MaxAttempts: 1, OnExhausted: qos.ExhaustedAbort}, unknown, 1, qos.Doubt, 0},
		"at most once, refused twice":     {payment, notApplied, 2, qos.TryAgain, 2 * s},
		"at most once, refused each time": {payment, notApplied, 3, qos.Ban, 0},
		"at most once, a plain error":     {payment, payment.Classify(errPlain), 1, qos.Doubt, 0},
		"at most once, declined":          {payment, payment.Classify(qos.Permanent(errPlain)), 1, qos.Ban, 0},
	} {
		verdict, delay := c.q.Decide(c.failure, c.attempt, 0.5)
		assert.Equal(t, c.verdict, verdict, name)
		assert.Equal(t, c.delay, delay, name)
	}
}
