package tune

import (
	"time"

	"github.com/goapher/goapher/tune/fault"
)

// outages is the coming and going of a provider's outages. The zero value is that of one which has not been called.
type outages struct {
	rng rng
	// down lasts until the time until, in nanoseconds since the run or the fleet began.
	begun, down bool
	until       float64
}

// mixingCycles is how many outages must come and go for the past to say nothing of the present. It bounds the work of a
// long wait.
const mixingCycles = 40

// isDown reports whether there is an outage at a time, which never goes back.
func (s *outages) isDown(o fault.Outages, at time.Duration) bool {
	if o.MeanDown == 0 {
		return false
	}
	length := func() float64 {
		if s.down {
			return s.rng.exponential(float64(o.MeanDown))
		}
		return s.rng.exponential(float64(o.MeanUp))
	}
	if !s.begun {
		s.begun, s.down = true, s.rng.uniform() < o.Downtime()
		s.until = length()
	}
	now := float64(at)
	for changes := 0; s.until <= now; changes++ {
		if changes == 2*mixingCycles {
			s.down, s.until = s.rng.uniform() < o.Downtime(), now
			s.until += length()
			break
		}
		s.down = !s.down
		s.until += length()
	}
	return s.down
}
