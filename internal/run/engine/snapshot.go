package engine

import "github.com/goapher/goapher/goap"

// snapshots lends copies of a large state to the attempts in flight. A copy that comes back is brought up to date with
// what has changed since, which costs far less than a new one.
type snapshots struct {
	free chan snapshot
	// changed lists each key that has been set since the first was lent.
	changed []string
}

type snapshot struct {
	state goap.State
	// seen is how many of the changes it has.
	seen int
}

const (
	// largeState is the number of keys from which that pays.
	largeState   = 64
	maxSnapshots = 256
)

// Lend is [Detach] for a command of this run. Call release, on any goroutine, once the command has been carried out.
func (r *Run) Lend(c Command) (lent Command, release func()) {
	attempt, ok := c.(Execute)
	if !ok || len(attempt.State) < largeState {
		return Detach(c), func() {}
	}
	pool := &r.World.snapshots
	if pool.free == nil {
		pool.free = make(chan snapshot, maxSnapshots)
	}
	var s snapshot
	select {
	case s = <-pool.free:
		for _, key := range pool.changed[s.seen:] {
			if s.state[key] = r.World.State[key]; s.state[key] == nil {
				delete(s.state, key)
			}
		}
	default:
		s.state = r.World.State.Clone()
	}
	attempt.State, s.seen = s.state, len(pool.changed)
	free := pool.free
	return attempt, func() {
		select {
		case free <- s:
		default:
		}
	}
}

func (s *snapshots) note(key string) {
	if s.free != nil {
		s.changed = append(s.changed, key)
	}
}
