package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Provider holds the faults that all the runs of a fleet meet together. A run that is simulated by itself begins at the
// time 0, and has the provider to itself.
type Provider struct {
	Outage Outage `json:"outage,omitzero"`
	// RateLimit counts the calls of all runs. The provider refuses a call if it has taken so many within the last Per,
	// and asks it to wait until there is room, in whole seconds as HTTP does.
	RateLimit RateLimit `json:"rate_limit,omitzero"`
}

// An Outage is a period in which every attempt fails. Its times count from the arrival of a fleet's first run.
type Outage struct {
	From time.Duration `json:"from_ns"`
	To   time.Duration `json:"to_ns"`
	// As is how attempts fail meanwhile. The zero value means [Refusal].
	As Kind `json:"as,omitempty"`
}

func (p Provider) validate() error {
	var errs []error
	if o := p.Outage; o != (Outage{}) && (o.From < 0 || o.To <= o.From || o.To > maxLatency) {
		errs = append(errs, fmt.Errorf("the provider's outage is from %v to %v: it must end after it begins, between 0s and %v", o.From, o.To, maxLatency))
	}
	if as := p.Outage.As; as != "" && !slices.Contains(Kinds(), as) {
		errs = append(errs, fmt.Errorf("the provider's outage fails as %q: use one of %v", as, Kinds()))
	}
	return errors.Join(append(errs, p.RateLimit.validate())...)
}

// source returns the faults as a domain file writes them.
func (p Provider) source() string {
	var keys []string
	if o := p.Outage; o.As != "" {
		keys = append(keys, fmt.Sprintf("outage: {from: %v, to: %v, as: %s}", o.From, o.To, o.As))
	} else if o != (Outage{}) {
		keys = append(keys, fmt.Sprintf("outage: {from: %v, to: %v}", o.From, o.To))
	}
	if l := p.RateLimit; l != (RateLimit{}) {
		keys = append(keys, fmt.Sprintf("rate_limit: {calls: %d, per: %v}", l.Calls, l.Per))
	}
	return "{" + strings.Join(keys, ", ") + "}"
}
