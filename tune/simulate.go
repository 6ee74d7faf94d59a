package tune

import (
	"cmp"
	"context"
	"fmt"
)

// SimulateOptions adjust [Simulate]. The zero value works.
type SimulateOptions struct {
	// Runs is how many runs are made, at most 5,000,000, or how many are in a fleet, at most 100,000. Zero means 10,000.
	Runs int
	// Seed chooses the runs' random numbers. Any value, zero too, gives the same result each time.
	Seed uint64
}

const (
	defaultRuns = 10_000
	maxRuns     = 5_000_000
)

func runsOrDefault(runs int) (int, error) {
	if runs < 0 || runs > maxRuns {
		return 0, fmt.Errorf("the number of runs is %d: it must be from 1 to %d", runs, maxRuns)
	}
	return cmp.Or(runs, defaultRuns), nil
}

// Simulate makes independent runs of a scenario, or up to five fleets of them, and sums them up. Every attempt is charged its action's cost,
// those of children too. Time spent waiting counts.
func Simulate(ctx context.Context, s Scenario, opts SimulateOptions) (*Summary, error) {
	runs, err := runsOrDefault(opts.Runs)
	if err != nil {
		return nil, err
	}
	l, err := newSampler(s)
	if err != nil {
		return nil, err
	}
	if s.ArrivalRate != 0 {
		if err := checkFleet(s.ArrivalRate, runs); err != nil {
			return nil, err
		}
		fleets, err := l.fleets(ctx, rng(opts.Seed), repeats, runs)
		if err != nil {
			return nil, err
		}
		return summarizeFleets(fleets), nil
	}
	samples, err := l.series(ctx, l.Simulator, rng(opts.Seed), runs)
	if err != nil {
		return nil, err
	}
	return summarize(samples), nil
}
