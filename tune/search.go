package tune

import (
	"cmp"
	"context"
)

// The search looks widely on few runs, and then closely on many. Its work is counted in runs and attempts.
// The figures are for the default of Options.Runs: see [tuner.effort].
const (
	wideRuns, wideWork = 500, 400_000
	// A round of the close search gets as many runs as roundWork pays for, within limits.
	roundWork, closeWork          = 400_000, 600_000
	leastCloseRuns, mostCloseRuns = 2_000, 40_000
	// leastFailures is how many failures the required success rate must leave room for, if it is to be told from a
	// lower one. maxRareRuns bounds the runs that are made for that.
	leastFailures, maxRareRuns = 30, 300_000
)

// effort scales the search with the precision that was asked for.
func (t *tuner) effort() float64 { return min(float64(t.opts.Runs)/defaultRuns, 10) }

// search returns the descent that found the best picks.
func (t *tuner) search(ctx context.Context, series rng) (*descent, error) {
	wide, runWork, err := t.searchWidely(ctx, series)
	if err != nil || len(t.knobs) == 0 {
		return wide, err
	}
	runs := max(t.effort()*min(max(roundWork/runWork, leastCloseRuns), mostCloseRuns), wideRuns)
	if required := t.opts.SuccessRate; required < 1 {
		runs = max(runs, min(leastFailures/(1-required), maxRareRuns))
	}
	d := &descent{tuner: t, allowed: allowance(t.opts.SuccessRate, int(runs)), reach: 1}
	if d.best, err = t.measure(ctx, wide.best.picks, series, int(runs)); err != nil {
		return nil, err
	}
	if _, err := d.try(ctx, d.best, t.everywhere((*knob).present)); err != nil {
		return nil, err
	}
	if err := d.run(ctx, t.work.Load()+int64(t.effort()*closeWork)); err != nil {
		return nil, err
	}
	if d.excess(d.best.failures) > 0 {
		// The required rate is out of reach, or barely within it. The last run in a thousand is not worth any price.
		if d.best.SuccessRate < t.opts.SuccessRate {
			d.allowed = d.best.failures + int(runs)/1000
		}
		err = cmp.Or(d.round(ctx), d.simplify(ctx))
	} else {
		err = cmp.Or(d.simplify(ctx), d.confirm(ctx, series.split(streamID("confirm"))))
	}
	d.seen = append(d.seen, wide.seen...)
	return d, err
}

// searchWidely descends from today's settings and, while there is work to spare, from the extremes: no single knob
// leads from retrying a route to having tuned its alternative. It also estimates a close round's work for each run.
func (t *tuner) searchWidely(ctx context.Context, series rng) (best *descent, runWork float64, err error) {
	starts := []func(*knob) pick{
		(*knob).present,
		func(*knob) pick { return pick{} },
		func(k *knob) pick { return pick{len(k.attempts) - 1, len(k.backoffs) / 2} },
		func(k *knob) pick { return pick{0, len(k.backoffs) - 1} },
	}
	var seen []evaluation
	until := int64(t.effort() * wideWork)
	for _, start := range starts {
		if t.work.Load() > until {
			break
		}
		d := &descent{tuner: t, allowed: int((1 - t.opts.SuccessRate) * wideRuns), reach: len(t.opts.Backoffs)}
		if d.best, err = t.measure(ctx, t.everywhere(start), series, wideRuns); err != nil {
			return nil, 0, err
		}
		if err := d.run(ctx, until); err != nil {
			return nil, 0, err
		}
		seen = append(seen, d.seen...)
		if best == nil || d.compare(d.best.outcome, best.best.outcome) < 0 {
			best = d
		}
	}
	before := t.work.Load()
	best.reach, best.seen = 1, seen
	err = best.round(ctx)
	return best, float64(t.work.Load()-before+1) / wideRuns, err
}
