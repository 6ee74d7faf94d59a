package tune

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

func (t *tuner) advise(ctx context.Context, actions []goap.ActionSpec, today *candidate, tuned subsample) ([]Advice, error) {
	before, err := t.collectStats(ctx, today)
	if err != nil {
		return nil, err
	}
	after, err := t.collectStats(ctx, tuned.candidate)
	if err != nil {
		return nil, err
	}
	var advice []Advice
	for _, action := range actions {
		failing := t.failing(action)
		if failing == nil {
			continue
		}
		c := t.newEvidence(action, failing, tuned.whole)
		c.before, c.after = before[action.Name], after[action.Name]
		if i := t.knobOf(action.Name); i >= 0 {
			if err := t.measureAlternatives(ctx, &c, tuned, i); err != nil {
				return nil, err
			}
		}
		c.Why = c.sentence()
		advice = append(advice, c.Advice)
	}
	return advice, nil
}

// newEvidence returns the advice to leave an action as it is. with is what the recommended settings come to.
func (t *tuner) newEvidence(action goap.ActionSpec, failing *faultyAction, with Point) evidence {
	v := evidence{
		Advice:  Advice{Action: action.Name, Today: action.Qos, Recommended: action.Qos},
		profile: failing.Profile, action: action, with: with, free: t.free,
	}
	if failing.name != action.Name {
		v.instance = failing.name
	}
	return v
}

// measureAlternatives measures the alternatives to the recommended pick of one knob: today's, and each other number of attempts.
func (t *tuner) measureAlternatives(ctx context.Context, v *evidence, tuned subsample, i int) error {
	k, picked := &t.knobs[i], tuned.picks[i]
	v.Recommended, v.Changed, v.ByAttempts = k.qos(picked), picked != k.present(), map[int]Point{}
	c, err := t.vary(ctx, tuned.candidate, with(tuned.picks, i, k.present()))
	if err != nil {
		return err
	}
	v.without, c = tuned.project(c), tuned.candidate
	for j, attempts := range k.attempts {
		if c, err = t.vary(ctx, c, with(tuned.picks, i, pick{j, picked.backoff})); err != nil {
			return err
		}
		v.ByAttempts[attempts] = tuned.project(c)
	}
	return nil
}

// retryStats is what journals show of one action, or of all a template's instances.
type retryStats struct {
	retries, recoveries int
	// successors counts the actions that came into the plan when this one was given up.
	successors map[string]int
}

// successor returns the action that most often takes this one's place, or "".
func (c retryStats) successor() (best string) {
	for _, action := range slices.Sorted(maps.Keys(c.successors)) {
		if c.successors[action] > c.successors[best] {
			best = action
		}
	}
	return best
}

// statsRuns is how many runs with a failure are read.
const statsRuns = 1500

// collectStats makes some of a candidate's runs again, and reads their journals.
func (t *tuner) collectStats(ctx context.Context, c *candidate) (map[string]retryStats, error) {
	b, simulator := t.newWorker(), t.simulator(c.picks)
	b.trial.Record = true
	stats := map[string]retryStats{}
	for n, left := 0, statsRuns; n < len(c.samples) && left > 0 && ctx.Err() == nil; n++ {
		if c.samples[n].streaks == nil {
			continue
		}
		if _, err := b.run(ctx, simulator, c.series, n); err != nil {
			return nil, err
		}
		t.addStats(b.trial.Journal, stats)
		left--
	}
	return stats, ctx.Err()
}

func (t *tuner) addStats(journal []event.Entry, stats map[string]retryStats) {
	var plan []event.PlanStep
	givenUp, failing := "", map[string]bool{}
	for _, entry := range journal {
		switch e := entry.Event.(type) {
		case event.AttemptFinished:
			declared := t.names.Declared(e.Action).Name
			c, succeeded := stats[declared], e.Outcome == event.OutcomeSucceeded
			if failing[e.Action] {
				c.retries++
				if succeeded {
					c.recoveries++
				}
			}
			stats[declared], failing[e.Action] = c, !succeeded
		case event.GaveUp:
			givenUp, failing[e.Action] = t.names.Declared(e.Action).Name, false
		case event.Planned:
			if successor := firstNewAction(plan, e.Steps); givenUp != "" && successor != "" {
				c := stats[givenUp]
				if c.successors == nil {
					c.successors = map[string]int{}
				}
				c.successors[successor]++
				stats[givenUp] = c
			}
			plan, givenUp = e.Steps, ""
		}
	}
}

// firstNewAction returns the first action of a plan that the one before it did not have, or "". Of an instance, it
// returns the template.
func firstNewAction(old, steps []event.PlanStep) string {
	had := make(map[string]bool, len(old))
	for _, step := range old {
		had[step.Action] = true
	}
	for _, step := range steps {
		if !had[step.Action] {
			return cmp.Or(step.Template, step.Action)
		}
	}
	return ""
}
