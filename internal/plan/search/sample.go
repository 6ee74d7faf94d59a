package search

import (
	"math/rand/v2"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/agenda"
	"github.com/goapher/goapher/internal/plan/search/landmark"
	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// A forecast rests on up to maxRehearsals, and on no fewer than minRehearsals unless the meter halts.
const minRehearsals, maxRehearsals = 16, 1000

// It ends sooner where none has failed, once the rarest outcome of each kind of step should have come so many times, and
// the standard error of the weight is so small a part of it.
const enoughSurprises, enoughPrecision = 50, 0.01

// rescueEffort is the work of a search for the way on, for each unit of a task's size.
const rescueEffort = 500

// A Sampler forecasts plans by rehearsing them, where the states are too many to list. It finds its way on more quickly
// than a planner would, and less well, so it errs on the side of failure and of cost.
type Sampler struct {
	*Gambling
	agenda   *agenda.Search
	outcomes [][]int32 // by gamble
	random   *rand.Rand
	// usable is the task without its excluded actions, whose IDs it keeps. space and relaxed are nil until needed.
	usable  task.Task
	space   *space
	relaxed *relax.Quick
	guides  *landmark.Set
}

// Sampler returns one for the task.
func (g *Gambling) Sampler() *Sampler {
	possible, t := *g, *g.Task
	t.Actions, possible.Task = slices.Clone(t.Actions), &t
	s := &Sampler{Gambling: &possible, outcomes: make([][]int32, len(g.Odds))}
	for a, odds := range g.Odds {
		if odds.Chance == 0 { // a rehearsal would wait for it in vain
			t.Actions[a].Cost = task.Infinite
		} else {
			s.outcomes[odds.Gamble] = append(s.outcomes[odds.Gamble], int32(a))
		}
	}
	s.agenda = agenda.New(&t, g.Meter)
	return s
}

// enough returns how many rehearsals show what the plan's surprises lead to. Where they draw on a budget or a counter,
// only a run of bad luck may show it.
func (s *Sampler) enough(plan []int32) float64 {
	if len(s.Task.Budget) > 0 || s.Task.Counted() {
		return maxRehearsals
	}
	surprises := map[int32]float64{}
	for _, a := range plan {
		if odds := s.Odds[a]; odds.Chance < 1 {
			rarest := 1.0
			for _, outcome := range s.outcomes[odds.Gamble] {
				rarest = min(rarest, s.Odds[outcome].Chance)
			}
			surprises[odds.Kind] += rarest
		}
	}
	enough := 2.0 * minRehearsals
	for _, each := range surprises {
		enough = max(enough, enoughSurprises/each)
	}
	return enough
}

// Forecast rehearses a plan, which has no closing actions, for about so much effort. Every plan meets the same luck.
func (s *Sampler) Forecast(plan []int32, effort int64) (f Forecast, rehearsals int) {
	state, limit := slices.Clone(s.Task.Start), s.Meter.Spent+effort
	closing := make([]int32, 0, len(s.Task.Actions)-len(s.Odds))
	for a := len(s.Odds); a < len(s.Task.Actions); a++ {
		closing = append(closing, int32(a))
	}
	s.agenda.Study(runnable(s.Task, closing, state, runnable(s.Task, plan, state, nil)))
	var steps []int32
	var squares float64
	enough := s.enough(plan)
	for rehearsals == 0 || rehearsals < maxRehearsals && !s.Meter.Halted() && (rehearsals < minRehearsals || s.Meter.Spent < limit) {
		s.random = rand.New(rand.NewPCG(uint64(rehearsals), 1))
		rehearsals++
		var reached bool
		if steps, reached = s.agenda.Rehearse(s, steps[:0]); reached {
			f.Success++
		}
		var weight float64
		for _, a := range steps {
			if closing := int(a) - len(s.Odds); closing < 0 {
				weight, f.Cost = weight+s.Odds[a].Weight, f.Cost+s.Odds[a].Cost
			} else if reached && closing%2 == 1 {
				weight += s.Penalties[closing/2]
			}
		}
		f.Weight, squares = f.Weight+weight, squares+float64(weight*weight)
		if n := float64(rehearsals); n >= enough && f.Success == n && squares/(f.Weight*f.Weight)-1/n < enoughPrecision*enoughPrecision {
			break
		}
	}
	n := float64(rehearsals)
	return Forecast{f.Success / n, f.Weight / n, f.Cost / n}, rehearsals
}

// Draw makes s an [agenda.World].
func (s *Sampler) Draw(action int32, state []int32) int32 {
	if int(action) >= len(s.Odds) || s.Odds[action].Chance == 1 {
		return action
	}
	luck := s.random.Float64()
	for _, a := range s.outcomes[s.Odds[action].Gamble] {
		if s.Meter.Spend(10); s.Task.Holds(s.Task.Actions[a].Needs, state) {
			if luck -= s.Odds[a].Chance; luck < 0 {
				return a
			}
		}
	}
	return action
}

// Rescue makes s an [agenda.World].
func (s *Sampler) Rescue(state []int32, left []int64) []int32 {
	if s.space == nil {
		s.usable = *s.Task
		s.usable.Actions = slices.DeleteFunc(slices.Clone(s.Task.Actions), func(a task.Action) bool { return a.Cost >= task.Infinite })
		s.space, s.relaxed, s.guides = newSpace(&s.usable), relax.NewQuick(relax.New(&s.usable, s.Meter)), landmark.Find(&s.usable, s.Meter)
	}
	t, found, held := s.usable, Result{Cost: task.Infinite}, s.Meter.Bytes
	t.Start, t.Budget = state, left
	c := &searchContext{task: &t, meter: s.Meter, space: s.space, best: &found, expanded: new(int)}
	search := newGuided(c, guides{s.relaxed, s.guides}, guidedConfig{costly: true})
	for limit := s.Meter.Spent + rescueEffort*int64(t.Size()); !found.Found() && s.Meter.Before(limit) && search.advance(); {
	}
	s.Meter.Bytes = held
	return found.Plan
}
