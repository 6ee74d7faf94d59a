package recovery

import (
	"context"

	"github.com/goapher/goapher/internal/action/attempt"
	"github.com/goapher/goapher/qos"
)

const (
	doubtAdvice = "This call may have taken effect, and is not safe to repeat. Look up whether it did, or ask the user."
	banAdvice   = "This call has used up its attempts, and will not be made again. Reach the goal another way."
)

// retry makes the attempts of one call, under the tool's QoS, and returns the last.
func (r *Reflector) retry(ctx context.Context, s *scope, tool Tool, args map[string]any) Attempt {
	last, asked := Attempt{Tool: tool.Name, Args: args}, args
	err := qos.Do(ctx, tool.Qos, func(bounded context.Context) error {
		previous := last
		if previous.Number > 0 {
			notify(ctx, r.cfg.OnRecovery, previous)
		}
		last = r.attempt(context.WithValue(bounded, previousKey{}, previous), tool, Attempt{Tool: tool.Name, Args: args, Number: last.Number + 1})
		r.cfg.Recoverer.Learn(previous.Diagnosis.Advice, last.Err == nil)
		if last.Err == nil {
			return nil
		}

		last.Diagnosis = r.cfg.Recoverer.Diagnose(ctx, Failure{Err: last.Err, Tool: tool.Name})
		if tool.Qos.Unsafe() && qos.Classify(last.Err).Unknown {
			last.Diagnosis.Advice = doubtAdvice
			s.markInDoubt(digestOf(tool.Name, args))
		}
		s.with(func() { s.summary.Add(tool.Name, args, last.Err, last.Diagnosis.Permanent) })
		if r.cfg.Revise != nil && last.Number < tool.Qos.MaxAttempts {
			if revised, ok := r.cfg.Revise(ctx, last); ok {
				args = revised
				return last.Err
			}
		}
		if last.Diagnosis.Permanent && tool.Qos.RetryIf == nil {
			return qos.Permanent(last.Err)
		}
		return last.Err
	})
	// The loop's error has what the last attempt's lacks: an earlier attempt's doubt, and the choice of OnExhausted.
	switch ended := qos.Classify(err); {
	case last.Err == nil || ctx.Err() != nil:
		last.Err = err // it may never have been called, and says why it was not retried
	case ended.Unknown || ended.Abort:
		last.Err = qos.Failure{Unknown: ended.Unknown, Abort: ended.Abort}.Mark(last.Err)
	case tool.Qos.OnExhausted == qos.ExhaustedBan:
		s.ban(digestOf(tool.Name, asked))
	}
	return last
}

func (r *Reflector) attempt(ctx context.Context, tool Tool, a Attempt) Attempt {
	_, a.Err = attempt.Protect(ctx, func(ctx context.Context) (_ struct{}, err error) {
		a.Result, err = tool.Call(ctx, a.Args)
		if err != nil || r.cfg.Verify == nil {
			return struct{}{}, err
		}
		// The tool did run, so nothing in the verifier's error may say that it did not.
		err = r.cfg.Verify(ctx, a)
		if qos.Classify(err).NotApplied {
			err = qos.Unknown(err)
		}
		return struct{}{}, err
	})
	// What the QoS doubts is marked now, before a diagnosis can call the error permanent.
	q := tool.Qos
	q.RetryIf = nil // the loop asks it, once
	if q.Classify(a.Err).Unknown && !qos.Classify(a.Err).Unknown {
		a.Err = qos.Unknown(a.Err)
	}
	return a
}
