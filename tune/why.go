package tune

import (
	"fmt"
	"math"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune/fault"
)

// evidence is advice with the measurements behind it.
type evidence struct {
	Advice
	action  goap.ActionSpec
	profile fault.Profile
	// instance is set where the profile is that of one instance, since the template's has no failures.
	instance string
	// before and after are the action's retries under today's settings and under the recommended ones.
	before, after retryStats
	// with is what the recommended settings come to, and without the same but for this action's change.
	with, without Point
	free          bool
}

// sentence says what goes wrong, what to do, and what that was measured to gain.
func (v *evidence) sentence() string {
	if v.action.Subgoal != nil {
		return fmt.Sprintf("In its sub-goal, %s can fail: tune the sub-goal by itself.", v.instance)
	}
	cause := v.cause()
	if v.instance != "" {
		cause = fmt.Sprintf("For %s, %s%s", v.instance, strings.ToLower(cause[:1]), cause[1:])
	}
	switch q := v.Today; {
	case v.action.Await.Event != "":
		return cause + ", but a wait is not retried: it is left alone."
	case v.action.Until.For > 0:
		return fmt.Sprintf("%s, but it polls every %v for %v whatever its QoS: it is left alone.", cause, v.action.Until.Every, v.action.Until.For)
	case q.MaxAttempts == 1 && q.Unsafe():
		return cause + ", but it must not be run twice: it is left alone."
	case leastAttempts(q) == 0:
		return cause + ", but it has no QoS: if it is safe to repeat, mark it idempotent and tune again."
	case !v.Changed:
		return cause + v.recovery() + ": no change gains enough to be worth making."
	}
	return fmt.Sprintf("%s%s: %s, which %s.", cause, v.recovery(), v.remedy(), v.effect())
}

// cause names what makes the most first attempts fail.
func (v *evidence) cause() string {
	p, timeout := v.profile, v.Today.Timeout
	switch {
	case v.action.Await.Event != "" && p.ErrorRate() > 0:
		return percent(p.ErrorRate()) + " of its events never come"
	case v.action.Await.Event != "" && !isShared(p) && p.RateLimit.Calls == 0:
		return fmt.Sprintf("Its event can take longer than %v", v.action.Await.Timeout)
	case p.Provider != (fault.Provider{}):
		return providerCause(p.Provider)
	case p.Outages.Downtime() > 0 && p.ErrorRate() > 0:
		return fmt.Sprintf("Outages last %v and %s of other attempts fail", printable.Duration(p.Outages.MeanDown), percent(p.ErrorRate()))
	case p.Outages.Downtime() > 0:
		return fmt.Sprintf("Outages last %v", printable.Duration(p.Outages.MeanDown))
	case p.ErrorRate() >= 1:
		return "Every attempt fails"
	case p.ErrorRate() > 0:
		return percent(p.ErrorRate()) + " of attempts fail, each by its own chance"
	case p.RateLimit.Calls > 0:
		return fmt.Sprintf("It is limited to %s in %v", printable.Count(p.RateLimit.Calls, "call"), p.RateLimit.Per)
	}
	return fmt.Sprintf("Attempts can pass their timeout of %v", timeout)
}

func providerCause(p fault.Provider) string {
	var faults []string
	if o := p.Outage; o.To > 0 {
		faults = append(faults, fmt.Sprintf("is down for %v", o.To-o.From))
	}
	if l := p.RateLimit; l.Calls > 0 {
		faults = append(faults, fmt.Sprintf("takes %s in %v", printable.Count(l.Calls, "call"), l.Per))
	}
	return "The provider " + list(faults)
}

// leastRetries is how many retries must have been seen for their success to be quoted.
const leastRetries = 20

// recovery says how often a retry helps. Only an outage or a rate limit makes that depend on the wait.
func (v *evidence) recovery() string {
	rate := func(c retryStats) string { return fmt.Sprintf("%.0f%%", 100*float64(c.recoveries)/float64(c.retries)) }
	before, after := v.before.retries >= leastRetries, v.after.retries >= leastRetries
	switch {
	case before && after && v.Changed && v.profile.Outages.Downtime() > 0 && rate(v.before) != rate(v.after):
		return fmt.Sprintf(", so %s of retries succeed today, and %s as recommended", rate(v.before), rate(v.after))
	case v.profile.ErrorRate() >= 1:
		return ""
	case before:
		return fmt.Sprintf(", so %s of retries succeed", rate(v.before))
	case after:
		return fmt.Sprintf(", so %s of retries succeed", rate(v.after))
	}
	return ""
}

func (v *evidence) remedy() string {
	attempts, wait := v.Recommended.MaxAttempts, firstDelay(v.Recommended)
	next := "replan"
	if successor := v.after.successor(); successor == v.Action {
		next = "switch to another of its instances"
	} else if successor != "" {
		next = "switch to " + successor
	}
	waits := wait != firstDelay(v.Today)
	switch {
	case attempts <= 1 && waits:
		return fmt.Sprintf("%s at once, and come back no sooner than %v later", next, wait)
	case attempts <= 1:
		return next + " at once"
	case waits:
		return fmt.Sprintf("make up to %d attempts, the second after %v, and then %s", attempts, wait, next)
	}
	return fmt.Sprintf("make up to %d attempts and then %s", attempts, next)
}

// effect compares the recommendation with itself but for this action's change.
func (v *evidence) effect() string {
	var gains, losses []string
	note := func(better bool, gain, loss string, args ...any) {
		if better {
			gains = append(gains, fmt.Sprintf(gain, args...))
		} else {
			losses = append(losses, fmt.Sprintf(loss, args...))
		}
	}
	if with, without := v.with.SuccessRate, v.without.SuccessRate; math.Abs(with-without) >= 0.0005 {
		note(with > without, "raises success from %s to %s", "lowers success from %s to %s", printable.Percent(without), printable.Percent(with))
	}
	change := func(what string, with, without float64) {
		switch {
		case without == 0:
			return
		case with >= 2*without:
			losses = append(losses, fmt.Sprintf("multiplies the %s by %.1f", what, with/without))
		case math.Abs(with/without-1) >= minGain:
			note(with < without, "saves %s of the %s", "adds %s to the %s", percent(math.Abs(with/without-1)), what)
		}
	}
	if v.free {
		change("attempts", v.with.MeanAttempts, v.without.MeanAttempts)
	}
	change("cost", v.with.MeanCost, v.without.MeanCost)
	change("time", float64(v.with.MeanTime), float64(v.without.MeanTime))

	switch {
	case len(gains) == 0 && len(losses) == 0:
		return "matters in too few runs to measure"
	case len(gains) == 0 || len(losses) == 0:
		return list(append(gains, losses...))
	}
	return list(gains) + ", but " + list(losses)
}

func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}

// percent keeps two digits.
func percent(share float64) string {
	if share >= 0.0995 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
