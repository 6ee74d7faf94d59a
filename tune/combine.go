package tune

import (
	"cmp"
	"slices"
)

// A forecast is what some picks would come to, if the effects of the knobs simply added up.
type forecast struct {
	picks    []pick
	failures int
	score    float64
}

const (
	// maxForecasts bounds the work of combining, and proposals is how many of the combinations are measured.
	maxForecasts = 128
	proposals    = 4
)

// combine proposes picks from the results of turning each knob alone. It is a knapsack with a choice in each class,
// solved by merging the knobs' fronts.
func (d *descent) combine(base *candidate, turns [][]candidate) [][]pick {
	baseScore := d.score(base.Point)
	all := []forecast{{base.picks, base.failures, baseScore}}
	for i, turned := range turns {
		alone := make([]forecast, len(turned))
		for j, c := range turned {
			alone[j] = forecast{c.picks, c.failures - base.failures, d.score(c.Point) - baseScore}
		}
		var merged []forecast
		for _, turn := range front(alone) {
			for _, f := range all {
				merged = append(merged, forecast{with(f.picks, i, turn.picks[i]), f.failures + turn.failures, f.score + turn.score})
			}
		}
		all = thin(front(merged), maxForecasts)
	}

	// Two turns may save the same runs, so the forecast that just fits may not. Some that are safer are tried too.
	fitting := 1
	for fitting < len(all) && all[fitting].failures <= d.allowed {
		fitting++
	}
	var picks [][]pick
	for back, n := 0, 0; n < proposals; back, n = 2*back+1, n+1 {
		picks = append(picks, all[max(fitting-1-back, 0)].picks)
	}
	return slices.CompactFunc(picks, slices.Equal)
}

// front returns the forecasts that no other beats in both failures and score, those with the fewest failures first.
func front(forecasts []forecast) []forecast {
	slices.SortStableFunc(forecasts, func(a, b forecast) int { return cmp.Or(a.failures-b.failures, cmp.Compare(a.score, b.score)) })
	var kept []forecast
	for _, f := range forecasts {
		if len(kept) == 0 || f.score < kept[len(kept)-1].score {
			kept = append(kept, f)
		}
	}
	return kept
}

// thin keeps at most n items, evenly spread from the first to the last.
func thin[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/(n-1)]
	}
	return kept
}
