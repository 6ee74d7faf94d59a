package tune

import (
	"time"

	"github.com/goapher/goapher/tune/fault"
)

// service is what the actions of one group call, as one run finds it. The zero value is one that it has not called.
type service struct {
	rng rng
	// down lasts until the time until, in nanoseconds since the run began.
	begun, down bool
	until       float64
	// calls counts those admitted in the window that ends at closes.
	calls  int
	closes time.Duration
}

// mixingCycles is how many outages must come and go for the past to say nothing of the present. It bounds the work of a
// long wait.
const mixingCycles = 40

// isDown reports whether there is an outage at a time, which never goes back.
func (s *service) isDown(o fault.Outages, at time.Duration) bool {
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

// admit counts a call against the rate limit. It returns 0, or how long a refused call must wait.
func (s *service) admit(limit fault.RateLimit, at time.Duration) time.Duration {
	if limit.Calls == 0 {
		return 0
	}
	if at >= s.closes {
		s.calls, s.closes = 0, at+limit.Per
	}
	if s.calls == limit.Calls {
		return s.closes - at
	}
	s.calls++
	return 0
}
