package tune

import (
	"context"
	"slices"
)

const (
	// confirmWork pays for the runs of a confirmation, up to mostConfirmRuns.
	confirmWork, mostConfirmRuns = 250_000, 100_000
	// worthwhile is the gain in score for which settings that just missed the success rate get a second chance.
	worthwhile = 0.01
	// saferTries is how many ever safer settings are tried once the best have failed their confirmation.
	saferTries = 3
)

// confirm tests the success rate of the best picks on more runs, with other random numbers, and turns to others where that
// is called for. Of the many picks that a descent sees, the best may be a lucky one, and an unlucky one may be better.
func (d *descent) confirm(ctx context.Context, series rng) error {
	seen := make([]forecast[logPosition], len(d.seen))
	for i, c := range d.seen {
		seen[i] = forecast[logPosition]{c.picks, c.failures, d.score(c.Point)}
	}
	seen = paretoFront(seen)

	required, searched := d.opts.SuccessRate, len(d.best.samples)
	runs := max(int(d.effort()*min(confirmWork/(1+d.best.MeanAttempts), mostConfirmRuns)), searched)
	tested, err := d.measure(ctx, d.best.picks, series, runs)
	if err != nil {
		return err
	}

	var others []forecast[logPosition]
	if tested.failures <= allowance(required, runs) {
		// As far above the expected number of failures as the allowance is below it.
		doubtful := int(2*(1-required)*float64(searched)) - d.allowed
		others = slices.DeleteFunc(seen, func(f forecast[logPosition]) bool {
			return f.failures > doubtful || f.score > d.score(d.best.Point)-worthwhile
		})
		others = others[max(len(others)-2, 0):]
	} else {
		others = thin(slices.DeleteFunc(seen, func(f forecast[logPosition]) bool { return f.failures >= d.best.failures }), saferTries)
	}
	for _, f := range slices.Backward(others) {
		if tested, err = d.vary(ctx, tested, d.log.at(f.picks)); err != nil {
			return err
		}
		if tested.failures <= allowance(required, runs) {
			return d.settleOn(ctx, d.log.at(f.picks))
		}
	}
	return nil
}

// settleOn makes picks the best, and simplifies them without giving up any of their success.
func (d *descent) settleOn(ctx context.Context, picks []pick) (err error) {
	if d.best, err = d.vary(ctx, d.best, picks); err != nil {
		return err
	}
	d.allowed = d.best.failures
	return d.simplify(ctx)
}
