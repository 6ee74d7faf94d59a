package recovery

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/qos"
)

const doubtAdvice = "This call may have taken effect, and is not safe to repeat. Look up whether it did, or ask the user."

// retry makes the attempts of one call, under the tool's QoS, and returns the last.
func (r *Reflector) retry(ctx context.Context, s *scope, tool Tool, args map[string]any) Attempt {
	last := Attempt{Tool: tool.Name, Args: args}
	err := qos.Do(ctx, tool.Qos, func(bounded context.Context) error {
		previous := last
		if previous.Number > 0 {
			tell(ctx, r.cfg.OnRecovery, previous)
		}
		last = r.attempt(context.WithValue(bounded, previousKey{}, previous), tool, Attempt{Tool: tool.Name, Args: args, Number: last.Number + 1})
		r.cfg.Recoverer.Learn(previous.Diagnosis.Advice, last.Err == nil)
		if last.Err == nil {
			return nil
		}

		last.Diagnosis = r.cfg.Recoverer.Diagnose(ctx, Failure{Err: last.Err, Tool: tool.Name})
		if tool.Qos.Unsafe() && qos.Classify(last.Err).Unknown {
			last.Diagnosis.Advice = doubtAdvice
			s.doubt(digestOf(tool.Name, args))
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
	if last.Err == nil || ctx.Err() != nil {
		last.Err = err // it may never have been called, and says why it was not retried
	}
	return last
}

func (r *Reflector) attempt(ctx context.Context, tool Tool, a Attempt) (made Attempt) {
	defer func() {
		if p := recover(); p != nil {
			a.Err = qos.Unknown(fmt.Errorf("panic: %v", p))
			made = a
		}
	}()
	a.Result, a.Err = tool.Call(ctx, a.Args)
	if a.Err == nil && r.cfg.Verify != nil {
		// The tool did run, so nothing in the verifier's error may say that it did not.
		if a.Err = r.cfg.Verify(ctx, a); qos.Classify(a.Err).NotApplied && tool.Qos.Unsafe() {
			a.Err = qos.Unknown(a.Err)
		}
	}
	if a.Err != nil && ctx.Err() != nil {
		a.Err = qos.Unknown(a.Err) // cut short, whatever the tool made of that
	}
	return a
}
