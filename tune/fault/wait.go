package fault

import (
	"errors"
	"math"

	"github.com/goapher/goapher/goap"
)

// fits refuses a profile for an action that has no work of its own that could go wrong.
func (p Profile) fits(a *goap.ActionSpec) error {
	switch {
	case p == (Profile{}):
	case a.Sleep > 0:
		return errors.New("a sleep takes its own time, and cannot fail")
	case a.Subgoal != nil:
		return errors.New("a sub-goal goes as its actions do: give the faults to those")
	}
	return nil
}

// successRate is the chance that a first attempt succeeds. For an action that polls, it takes the polls to be
// independent, and to last their median latency.
func (p Profile) successRate(a *goap.ActionSpec) float64 {
	up := 1 - p.Outages.Downtime()
	rate := max(1-p.ErrorRate(), 0) * up * p.within(a.Qos.Timeout+a.Await.Timeout)
	switch {
	case a.Sleep > 0, a.Subgoal != nil: // they may be in a group
		return 1
	case a.Until.For == 0 || rate == 0:
		return rate
	}
	polls, ends := float64(a.Until.For/(a.Until.Every+p.Latency)+1), rate+up*p.PermanentRate
	return rate / ends * (1 - math.Pow(1-ends, polls))
}
