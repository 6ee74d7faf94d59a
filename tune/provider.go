package tune

import (
	"time"

	"github.com/goapher/goapher/tune/fault"
)

// provider is what the actions of one group call, as all the runs of a fleet find it. A run by itself has its own.
type provider struct {
	outages outages
	// taken holds the times of the calls that count toward its rate limit, the earliest first.
	taken []time.Duration
}

// admit counts a call against the rate limit. It returns 0, or how long a refused call is asked to wait.
func (p *provider) admit(limit fault.RateLimit, at time.Duration) time.Duration {
	if limit.Calls == 0 {
		return 0
	}
	for len(p.taken) > 0 && p.taken[0] <= at-limit.Per {
		p.taken = p.taken[1:]
	}
	if len(p.taken) >= limit.Calls {
		return (p.taken[0] + limit.Per - at + time.Second - 1).Truncate(time.Second)
	}
	p.taken = append(p.taken, at)
	return 0
}

// window counts the calls of one run that its own rate limit has admitted, until it closes.
type window struct {
	calls  int
	closes time.Duration
}

// admit counts a call against the rate limit. It returns 0, or how long a refused call must wait.
func (w *window) admit(limit fault.RateLimit, at time.Duration) time.Duration {
	if limit.Calls == 0 {
		return 0
	}
	if at >= w.closes {
		w.calls, w.closes = 0, at+limit.Per
	}
	if w.calls == limit.Calls {
		return w.closes - at
	}
	w.calls++
	return 0
}
