package tune

import (
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
)

// fitDuration returns the median time of the attempts that succeeded, or 0 if none did.
func fitDuration(attempts []observation) time.Duration {
	var times []time.Duration
	for _, o := range attempts {
		if o.kind == "" {
			times = append(times, o.took)
		}
	}
	return percentile(times, 0.5)
}

// WithDurations returns the actions with the fitted durations in place of their own.
func (f Fitted) WithDurations(actions []goap.ActionSpec) []goap.ActionSpec {
	actions = slices.Clone(actions)
	for i := range actions {
		if d, fitted := f.Durations[actions[i].Name]; fitted {
			actions[i].Duration = d
		}
	}
	return actions
}
