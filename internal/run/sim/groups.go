package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/goapher/goapher/internal/action/admission"
	"github.com/goapher/goapher/internal/text/suggest"
)

// groups is the admission.Backend of one run or one fleet, on the simulated clock.
type groups struct {
	// now is the clock of the run that is taking its turn.
	now    *time.Time
	states map[string]*groupState
	// patience is how many setbacks a group may have before its breaker is taken to stay open for ever.
	patience int
}

type groupState struct {
	admission.State
	// setbacks counts the failed probes, and the attempts that the open breaker has refused, since the provider last answered.
	setbacks int
}

// patience is that of one run. It is some days of waiting, or some thousands of probes.
const patience = 20_000

func (g *groups) state(name string) *groupState {
	if g.states[name] == nil {
		put(&g.states, name, &groupState{})
	}
	return g.states[name]
}

// Apply never fails.
func (g *groups) Apply(_ context.Context, name string, op admission.Op) (admission.Reply, error) {
	s := g.state(name)
	reply, _ := s.Apply(*g.now, &op)
	switch {
	case op.Result == admission.Answered:
		s.setbacks = 0
	case reply.Wait == admission.ByBreaker, op.Result == admission.Failed && op.Permit.Probe:
		s.setbacks++
	}
	return reply, nil
}

// openBreakers opens those of [Trial.OpenBreakers].
func (s *Simulator) openBreakers(t *Trial) error {
	for _, name := range t.OpenBreakers {
		settings, known := s.groups[name]
		if !known {
			return fmt.Errorf("only a group with settings has a breaker to open: %w", suggest.Unknown("group", name, slices.Sorted(maps.Keys(s.groups))))
		}
		breaker := &t.groups.state(name).Breaker
		breaker.Since, breaker.ByHand = t.now, settings.Breaker.Cooldown == 0
		if !breaker.ByHand {
			breaker.Until = t.now.Add(settings.Breaker.Cooldown)
		}
	}
	return nil
}
