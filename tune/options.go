package tune

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Objective is what [Recommend] minimises.
type Objective string

// The objectives. Each is a mean over all runs.
const (
	// Cheapest is the least cost or, where no action has a cost, the fewest attempts.
	Cheapest Objective = "cheapest"
	// Fastest is the least time.
	Fastest Objective = "fastest"
)

// Options adjust [Recommend]. The zero value works.
type Options struct {
	// Objective is [Cheapest] unless it is set.
	Objective Objective
	// SuccessRate is the share of the runs that must reach the goal. Zero means 0.99.
	SuccessRate float64

	// Attempts are the values of MaxAttempts to try, beside each action's own. Nil means 1, 2, 3, 4, 5, 7 and 10.
	Attempts []int
	// Backoffs are the values of BackoffInitial to try, beside each action's own. Of them, an action that has no
	// outage, rate limit or RetryAfter to wait out is tried only with the shortest.
	// Nil means 50 ms, 250 ms, 1 s, 4 s, 15 s and 1 min.
	Backoffs []time.Duration

	// Runs and Seed are those of the measurements that are reported, as in [SimulateOptions]. The search makes runs
	// of its own, with other random numbers, and more of them as Runs grows.
	Runs int
	Seed uint64
}

const (
	maxValues   = 32
	maxAttempts = 1000
	maxBackoff  = 24 * time.Hour
)

// complete checks the options and fills in their defaults.
func (o Options) complete() (Options, error) {
	o.Objective, o.SuccessRate = cmp.Or(o.Objective, Cheapest), cmp.Or(o.SuccessRate, 0.99)
	if o.Attempts == nil {
		o.Attempts = []int{1, 2, 3, 4, 5, 7, 10}
	}
	if o.Backoffs == nil {
		o.Backoffs = []time.Duration{50 * time.Millisecond, 250 * time.Millisecond, time.Second, 4 * time.Second, 15 * time.Second, time.Minute}
	}
	var err error
	o.Runs, err = runsOrDefault(o.Runs)
	refuse := func(format string, args ...any) { err = errors.Join(err, fmt.Errorf(format, args...)) }

	if o.Objective != Cheapest && o.Objective != Fastest {
		refuse("the objective is %q: use %s or %s", o.Objective, Cheapest, Fastest)
	}
	if !(o.SuccessRate > 0 && o.SuccessRate <= 1) {
		refuse("the required success rate is %v: it must be a fraction above 0 and at most 1, such as 0.99", o.SuccessRate)
	}
	if len(o.Attempts) > maxValues || slices.ContainsFunc(o.Attempts, func(n int) bool { return n < 1 || n > maxAttempts }) {
		refuse("the attempts to try must be at most %d numbers, from 1 to %d", maxValues, maxAttempts)
	}
	if len(o.Backoffs) > maxValues || slices.ContainsFunc(o.Backoffs, func(d time.Duration) bool { return d <= 0 || d > maxBackoff }) {
		refuse("the backoffs to try must be at most %d durations, above 0 and at most %v", maxValues, maxBackoff)
	}
	return o, err
}
