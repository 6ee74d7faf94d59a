package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A descent is a coordinate descent. It improves a candidate on one series of runs.
type descent struct {
	*tuner
	best *candidate
	// allowed is how many of the runs may fail.
	allowed int
	// reach is how many places along its backoffs a knob is moved in one round.
	reach int
	// seen holds what was measured.
	seen []evaluation
}

// minGain is a gain in score that is not worth another round, nor a change of today's settings.
const minGain = 0.001

// allowance returns how many runs may fail for the true success rate to be, most likely, the required one or more.
func allowance(required float64, runs int) int {
	expected := (1 - required) * float64(runs)
	return max(int(expected-1.645*math.Sqrt(expected*required)), 0)
}

func (d *descent) excess(failures int) int { return max(failures-d.allowed, 0) }

// compare puts success first, as far as it is required, and then the score.
func (d *descent) compare(a, b outcome) int {
	return cmp.Or(d.excess(a.failures)-d.excess(b.failures), cmp.Compare(d.score(a.Point), d.score(b.Point)))
}

// try measures picks, from the runs of a candidate that is like them, and keeps them if they are the best so far.
func (d *descent) try(ctx context.Context, from *candidate, picks []pick) (*candidate, error) {
	c, err := d.vary(ctx, from, picks)
	if err != nil {
		return nil, err
	}
	d.seen = append(d.seen, evaluation{d.log.add(picks), c.outcome})
	if d.compare(c.outcome, d.best.outcome) < 0 {
		d.best = c
	}
	return c, nil
}

// run goes on until a round gains next to nothing, or ends with more than a given amount of work done.
func (d *descent) run(ctx context.Context, until int64) error {
	for {
		before := d.best
		if err := d.round(ctx); err != nil {
			return err
		}
		settled := d.excess(d.best.failures) == d.excess(before.failures) && d.score(before.Point)-d.score(d.best.Point) < minGain
		if settled || d.work.Load() > until {
			return nil
		}
	}
}

// round varies each knob alone, and then several together as those results suggest. Only together can one action give
// up some of the success rate that another wins more cheaply.
func (d *descent) round(ctx context.Context) error {
	base := d.best
	moves := make([][]move, len(d.knobs))
	for i := range d.knobs {
		var err error
		if moves[i], err = d.sweep(ctx, base, i); err != nil {
			return err
		}
	}
	for _, picks := range d.combine(base, moves) {
		if _, err := d.try(ctx, d.best, picks); err != nil {
			return err
		}
	}
	// Where moves do not add up, some of them may still go together.
	for i := range d.knobs {
		own := slices.MinFunc(moves[i], func(a, b move) int { return d.compare(a.outcome, b.outcome) })
		if d.compare(own.outcome, base.outcome) < 0 {
			if _, err := d.try(ctx, d.best, with(d.best.picks, i, own.to)); err != nil {
				return err
			}
		}
	}
	return nil
}

// A move is another pick for one knob, and what that comes to.
type move struct {
	to pick
	outcome
}

// sweep measures the picks of one knob that are within reach. Each is varied from the one with an attempt less, with
// which it shares most of its runs.
func (d *descent) sweep(ctx context.Context, base *candidate, i int) (moves []move, err error) {
	k, at := &d.knobs[i], base.picks[i].backoff
	for backoff := max(at-d.reach, 0); backoff <= min(at+d.reach, len(k.backoffs)-1); backoff++ {
		from := base
		for attempts := range k.attempts {
			to := pick{attempts, backoff}
			if from, err = d.try(ctx, from, with(base.picks, i, to)); err != nil {
				return nil, err
			}
			moves = append(moves, move{to, from.outcome})
		}
	}
	return moves, nil
}

// simplify takes back each change to today's settings that gains next to nothing.
func (d *descent) simplify(ctx context.Context) error {
	found, _ := d.measures(d.best.Point)
	for i := range d.knobs {
		today, now := d.knobs[i].present(), d.best.picks[i]
		for _, p := range []pick{today, {now.attempts, today.backoff}, {today.attempts, now.backoff}} {
			if p == now {
				continue
			}
			c, err := d.vary(ctx, d.best, with(d.best.picks, i, p))
			if err != nil {
				return err
			}
			objective, _ := d.measures(c.Point)
			if d.excess(c.failures) <= d.excess(d.best.failures) && objective <= found*(1+3*minGain) {
				d.best = c
				break
			}
		}
	}
	return nil
}
