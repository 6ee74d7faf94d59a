package goaptest

import (
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/run/engine"
)

// checkCapacity notes an attempt that could take a counter beyond its capacity, whichever of the attempts under way end
// first. The counter is as the run knows it.
func (o *oracle) checkCapacity(journal []event.Entry, action *engine.Action, call engine.Call) {
	for _, counter := range action.Adds {
		capacity, bounded := o.rules.Capacity[counter]
		if !bounded {
			continue
		}
		level := value.Of(call.State[counter]).Num.Float
		change := func(a *engine.Action) float64 {
			if _, adds := a.Effects[counter].(goap.Increment); !adds {
				return 0
			}
			return value.Of(goap.Effects{counter: a.Effects[counter]}.Changes(call.State)[counter]).Num.Float - level
		}
		own := change(action)
		worst := level + own
		for _, other := range underWay(journal, call.ID) {
			if theirs := change(o.rules.Instance(other.Action, other.Items)); theirs*own > 0 {
				worst += theirs
			}
		}
		if slack := 1e-9 * max(capacity, 1); own > 0 && worst > capacity+slack || own < 0 && worst < -slack {
			o.violate("%s could take %s to %v, but its capacity keeps it from 0 to %v", action.Name, counter, worst, capacity)
		}
	}
}

// underWay returns the attempts that began before the one with the given id, and have not ended.
func underWay(journal []event.Entry, id int) []event.AttemptStarted {
	var open []event.AttemptStarted
	ended := map[int]bool{}
	for i := len(journal) - 1; i >= 0; i-- {
		switch e := journal[i].Event.(type) {
		case event.AttemptFinished:
			ended[e.ID] = true
		case event.AttemptStarted:
			if e.ID < id && !ended[e.ID] {
				open = append(open, e)
			}
		}
	}
	return open
}
