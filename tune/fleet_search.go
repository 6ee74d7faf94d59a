package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
)

const (
	// searchRuns is how many runs each choice is measured on, at least, unless that takes more than [repeats] fleets.
	searchRuns = 4000
	// fleetRounds bounds the rounds of the search, and fleetGain is the least gain in score for which it makes a change.
	fleetRounds, fleetGain = 4, 3 * minGain
)

// A choice is a pick for each knob of a fleet.
type choice struct {
	actions []pick
	groups  []groupPick
}

func (c choice) withAction(i int, p pick) choice     { return choice{with(c.actions, i, p), c.groups} }
func (c choice) withGroup(i int, p groupPick) choice { return choice{c.actions, with(c.groups, i, p)} }

// A fleetResult is what a choice comes to.
type fleetResult struct {
	choice
	outcome
	// requests is the mean of a fleet. endless says that some run waits at a breaker for ever, and then nothing else is known.
	requests float64
	endless  bool
}

// fleetTuner measures choices. In a fleet each run bears on the others, so every choice is simulated in full.
type fleetTuner struct {
	*tuner
	scenario Scenario
	groups   []groupKnob
}

func (t *fleetTuner) today() choice {
	return choice{t.everywhere((*knob).present), make([]groupPick, len(t.groups))}
}

// simulate makes the first fleets of a series under a choice.
func (t *fleetTuner) simulate(ctx context.Context, c choice, series rng, count int) ([]*fleetSample, error) {
	s := t.scenario
	s.Actions, s.Config.Groups = slices.Clone(s.Actions), map[string]qos.GroupQos{}
	for i, action := range s.Actions {
		if j := t.knobOf(action.Name); j >= 0 {
			s.Actions[i].Qos = t.knobs[j].qos(c.actions[j])
		}
	}
	maps.Copy(s.Config.Groups, t.scenario.Config.Groups)
	for i, k := range t.groups {
		s.Config.Groups[k.group] = k.qos(c.groups[i])
	}
	sm, err := newSampler(s)
	if err != nil {
		return nil, err
	}
	return sm.fleets(ctx, series, count, t.opts.Runs)
}

// fleetSeries measures choices on the same fleets, each only once.
type fleetSeries struct {
	*fleetTuner
	series rng
	count  int
	// seen is in the order of measuring, and known holds the same by the choice as text.
	seen  []*fleetResult
	known map[string]*fleetResult
}

func (t *fleetTuner) newSeries(series rng) *fleetSeries {
	return &fleetSeries{fleetTuner: t, series: series, count: min((searchRuns-1)/t.opts.Runs+1, repeats), known: map[string]*fleetResult{}}
}

func (s *fleetSeries) results(ctx context.Context, choices ...choice) ([]*fleetResult, error) {
	results, before := make([]*fleetResult, len(choices)), len(s.seen)
	for i, c := range choices {
		key := fmt.Sprint(c)
		if s.known[key] == nil {
			s.known[key] = &fleetResult{choice: c}
			s.seen = append(s.seen, s.known[key])
		}
		results[i] = s.known[key]
	}
	return results, inParallel(ctx, len(s.seen)-before, func(ctx context.Context, i int) error {
		r := s.seen[before+i]
		fleets, err := s.simulate(ctx, r.choice, s.series, s.count)
		if r.endless = errors.Is(err, sim.ErrEndless); r.endless {
			return nil
		}
		if err == nil {
			r.outcome, r.requests = outcomeOf(fleets)
		}
		return err
	})
}

// learn takes the result of a choice from fleets of the series that have been simulated already.
func (s *fleetSeries) learn(c choice, fleets []*fleetSample) *fleetResult {
	r := &fleetResult{choice: c}
	r.outcome, r.requests = outcomeOf(fleets[:min(s.count, len(fleets))])
	s.known[fmt.Sprint(c)] = r
	return r
}

func outcomeOf(fleets []*fleetSample) (_ outcome, requests float64) {
	var pooled []sample
	for _, f := range fleets {
		pooled, requests = append(pooled, f.runs...), requests+float64(f.traffic.requests)
	}
	return newCandidate(nil, 0, pooled).outcome, requests / float64(len(fleets))
}

// failures scales those of a result to the whole series, of which it may have had only the first fleets.
func (s *fleetSeries) failures(r *fleetResult) int {
	return int(math.Round((1 - r.SuccessRate) * float64(s.count*s.opts.Runs)))
}

// shortfall is how many runs too many have failed.
func (s *fleetSeries) shortfall(r *fleetResult) int {
	runs := s.count * s.opts.Runs
	if r.endless {
		return runs + 1
	}
	return max(s.failures(r)-allowance(s.opts.SuccessRate, runs), 0)
}

// beats puts success first, as far as it is required, and then a gain in score that is worth a change.
func (s *fleetSeries) beats(a, b *fleetResult) bool {
	return s.shortfall(a) < s.shortfall(b) || s.shortfall(a) == s.shortfall(b) && s.score(a.Point) < s.score(b.Point)-fleetGain
}

// An axis returns the choices that differ from one in a single setting.
type axis func(choice) []choice

// axes puts the groups first, since they decide what the retries meet.
func (t *fleetTuner) axes() (all []axis) {
	add := func(values int, vary func(c choice, value int) choice) {
		all = append(all, func(c choice) (choices []choice) {
			for value := range values {
				choices = append(choices, vary(c, value))
			}
			return choices
		})
	}
	for i, k := range t.groups {
		add(len(k.rates), func(c choice, v int) choice {
			p := c.groups[i]
			return c.withGroup(i, groupPick{v, p.failures, p.cooldown})
		})
		add(len(k.failures), func(c choice, v int) choice {
			p := c.groups[i]
			return c.withGroup(i, groupPick{p.rate, v, p.cooldown})
		})
		add(len(k.cooldowns), func(c choice, v int) choice {
			p := c.groups[i]
			if k.failures[p.failures] == 0 { // a cooldown needs a breaker
				p.failures = 1
			}
			return c.withGroup(i, groupPick{p.rate, p.failures, v})
		})
	}
	for i, k := range t.knobs {
		add(len(k.attempts), func(c choice, v int) choice { return c.withAction(i, pick{v, c.actions[i].backoff}) })
		add(len(k.backoffs), func(c choice, v int) choice { return c.withAction(i, pick{c.actions[i].attempts, v}) })
	}
	return all
}

// descend is a coordinate descent from today's settings.
func (s *fleetSeries) descend(ctx context.Context) (*fleetResult, error) {
	start, err := s.results(ctx, s.today())
	if err != nil {
		return nil, err
	}
	best := start[0]
	for round, before := 0, (*fleetResult)(nil); round < fleetRounds && best != before; round++ {
		before = best
		for _, along := range s.axes() {
			results, err := s.results(ctx, along(best.choice)...)
			if err != nil {
				return nil, err
			}
			if r := slices.MinFunc(results, s.rank); s.beats(r, best) {
				best = r
			}
		}
	}
	return s.takeBack(ctx, best)
}

func (s *fleetSeries) rank(a, b *fleetResult) int {
	return cmp.Or(s.shortfall(a)-s.shortfall(b), cmp.Compare(s.score(a.Point), s.score(b.Point)))
}

// takeBack undoes each change to today's settings that later ones have made needless.
func (s *fleetSeries) takeBack(ctx context.Context, found *fleetResult) (*fleetResult, error) {
	best := found
	try := func(c choice) error {
		results, err := s.results(ctx, c)
		if err == nil && !s.beats(found, results[0]) {
			best = results[0]
		}
		return err
	}
	var errs []error
	for i := range s.knobs {
		today := s.knobs[i].present()
		errs = append(errs, try(best.withAction(i, pick{today.attempts, best.actions[i].backoff})))
		errs = append(errs, try(best.withAction(i, pick{best.actions[i].attempts, today.backoff})))
	}
	for i := range s.groups {
		errs = append(errs, try(best.withGroup(i, groupPick{rate: best.groups[i].rate})))
	}
	return best, cmp.Or(errs...)
}
