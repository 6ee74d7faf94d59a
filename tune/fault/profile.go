package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Profile is how the attempts of one action go. In the zero value they all succeed at once.
//
// For an action that polls, it is how each poll goes. For one that awaits an event, the latency is how long the event
// takes to come, and with an error of any kind it never comes.
type Profile struct {
	// Each rate is the chance that an attempt ends with that [Kind] of error, whatever became of other attempts.
	// Together they are at most 1.
	FailureRate   float64 `json:"failure_rate,omitempty"`
	RefusalRate   float64 `json:"refusal_rate,omitempty"`
	UnknownRate   float64 `json:"unknown_rate,omitempty"`
	TimeoutRate   float64 `json:"timeout_rate,omitempty"`
	PermanentRate float64 `json:"permanent_rate,omitempty"`
	// RetryAfter is the wait that a refusal asks for.
	RetryAfter time.Duration `json:"retry_after_ns,omitempty"`

	// Latency is the time that an attempt takes, whether or not it succeeds. With LatencyP99 it is the median of a
	// log-normal distribution that has that 99th percentile.
	Latency    time.Duration `json:"latency_ns,omitempty"`
	LatencyP99 time.Duration `json:"latency_p99_ns,omitempty"`

	// Outages, RateLimit and Provider are shared by all the actions of the action's Group.
	Outages   Outages   `json:"outages,omitzero"`
	RateLimit RateLimit `json:"rate_limit,omitzero"`
	Provider  Provider  `json:"provider,omitzero"`
}

// Outages are periods in which every attempt fails. Their lengths, and the times between them, are exponentially
// distributed. A run begins at a random moment. So does a fleet, whose runs all meet the same outages.
type Outages struct {
	MeanUp   time.Duration `json:"mean_up_ns"`
	MeanDown time.Duration `json:"mean_down_ns"`
	// As is how attempts fail meanwhile. The zero value means [Refusal].
	As Kind `json:"as,omitempty"`
}

// RateLimit admits a number of a run's calls in each window, which opens with the first of them.
// It refuses the others, and asks them to wait until the window ends.
type RateLimit struct {
	Calls int           `json:"calls"`
	Per   time.Duration `json:"per_ns"`
}

// Kind is a way for an attempt to fail.
type Kind string

// The kinds of error. Half of the attempts that end as Unknown or Timeout have happened.
const (
	Failure   Kind = "failure"   // a plain error
	Refusal   Kind = "refusal"   // nothing happened, as with a refused connection or HTTP 429
	Unknown   Kind = "unknown"   // it may have happened, as with HTTP 500
	Timeout   Kind = "timeout"   // it may have happened, and it takes all of the action's Timeout
	Permanent Kind = "permanent" // trying again is hopeless
)

// Kinds returns every kind, in the order above.
func Kinds() []Kind { return []Kind{Failure, Refusal, Unknown, Timeout, Permanent} }

// Rate returns the chance that an attempt ends with an error of one kind, outside outages.
func (p Profile) Rate(kind Kind) float64 {
	switch kind {
	case Failure:
		return p.FailureRate
	case Refusal:
		return p.RefusalRate
	case Unknown:
		return p.UnknownRate
	case Timeout:
		return p.TimeoutRate
	case Permanent:
		return p.PermanentRate
	}
	return 0
}

// ErrorRate returns the sum of the rates.
func (p Profile) ErrorRate() float64 {
	return p.FailureRate + p.RefusalRate + p.UnknownRate + p.TimeoutRate + p.PermanentRate
}

// Downtime returns the share of the time that outages take.
func (o Outages) Downtime() float64 {
	if o.MeanDown == 0 {
		return 0
	}
	return float64(o.MeanDown) / (float64(o.MeanUp) + float64(o.MeanDown))
}

// maxLatency keeps the sum of a run's latencies within what a [time.Duration] holds.
const maxLatency = 30 * 24 * time.Hour

// Validate reports every setting that is impossible.
func (p Profile) Validate() error {
	var errs []error
	refuse := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }

	for _, kind := range Kinds() {
		if rate := p.Rate(kind); !(rate >= 0 && rate <= 1) {
			refuse("the %s rate is %v: it must be a fraction from 0 to 1", kind, rate)
		}
	}
	if sum := p.ErrorRate(); len(errs) == 0 && sum > 1+1e-9 {
		refuse("the rates add up to %.6g: they cannot pass 1", sum)
	}
	if min(p.RetryAfter, p.Latency, p.LatencyP99) < 0 || max(p.RetryAfter, p.Latency, p.LatencyP99) > maxLatency {
		refuse("a latency, or the wait that a refusal asks for, must be from 0 to %v", maxLatency)
	}
	if p.LatencyP99 != 0 && (p.Latency == 0 || p.LatencyP99 < p.Latency) {
		refuse("the 99th percentile of the latency (%v) needs a latency above 0, and no longer than itself", p.LatencyP99)
	}
	if o := p.Outages; o != (Outages{}) && min(o.MeanUp, o.MeanDown) <= 0 {
		refuse("outages need a mean time up and a mean time down, both above 0")
	}
	if as := p.Outages.As; as != "" && !slices.Contains(Kinds(), as) {
		refuse("outages fail as %q: use one of %v", as, Kinds())
	}
	return errors.Join(append(errs, p.RateLimit.validate(), p.Provider.validate())...)
}

func (l RateLimit) validate() error {
	if l != (RateLimit{}) && (l.Calls <= 0 || l.Per <= 0 || l.Per > maxLatency) {
		return fmt.Errorf("a rate limit needs at least one call, in a period above 0 and at most %v", maxLatency)
	}
	return nil
}

// String returns the profile as a domain file writes it.
func (p Profile) String() string {
	var keys []string
	add := func(given bool, format string, args ...any) {
		if given {
			keys = append(keys, fmt.Sprintf(format, args...))
		}
	}
	for _, kind := range Kinds() {
		add(p.Rate(kind) != 0, "%s_rate: %v", kind, p.Rate(kind))
	}
	add(p.RetryAfter != 0, "retry_after: %v", p.RetryAfter)
	add(p.Latency != 0, "latency: %v", p.Latency)
	add(p.LatencyP99 != 0, "latency_p99: %v", p.LatencyP99)
	o := p.Outages
	add(o != Outages{} && o.As == "", "outages: {mean_up: %v, mean_down: %v}", o.MeanUp, o.MeanDown)
	add(o.As != "", "outages: {mean_up: %v, mean_down: %v, as: %s}", o.MeanUp, o.MeanDown, o.As)
	add(p.RateLimit != RateLimit{}, "rate_limit: {calls: %d, per: %v}", p.RateLimit.Calls, p.RateLimit.Per)
	add(p.Provider != Provider{}, "provider: %s", p.Provider.source())
	return "{" + strings.Join(keys, ", ") + "}"
}
