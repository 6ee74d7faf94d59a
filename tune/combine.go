package tune

import (
	"cmp"
	"slices"
)

// A forecast is what some picks would come to, if the effects of the knobs simply added up.
type forecast[P any] struct {
	picks    P
	failures int
	score    float64
}

const (
	// maxForecasts bounds the work of combining, and proposals is how many of the combinations are measured.
	maxForecasts = 128
	proposals    = 4
)

// combine proposes picks from the results of varying each knob alone. It is a knapsack with a choice in each class,
// solved by merging the knobs' fronts.
func (d *descent) combine(base *candidate, moves [][]move) [][]pick {
	baseScore := d.score(base.Point)
	all := []forecast[[]pick]{{base.picks, base.failures, baseScore}}
	for i, tried := range moves {
		alone := make([]forecast[pick], len(tried))
		for j, c := range tried {
			alone[j] = forecast[pick]{c.to, c.failures - base.failures, d.score(c.Point) - baseScore}
		}
		var merged []forecast[[]pick]
		for _, m := range paretoFront(alone) {
			for _, f := range all {
				merged = append(merged, forecast[[]pick]{with(f.picks, i, m.picks), f.failures + m.failures, f.score + m.score})
			}
		}
		all = thin(paretoFront(merged), maxForecasts)
	}

	// Two moves may save the same runs, so the forecast that just fits may not. Some that are safer are tried too.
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

// paretoFront returns the forecasts that no other beats in both failures and score, those with the fewest failures first.
func paretoFront[P any](forecasts []forecast[P]) []forecast[P] {
	slices.SortStableFunc(forecasts, func(a, b forecast[P]) int { return cmp.Or(a.failures-b.failures, cmp.Compare(a.score, b.score)) })
	var kept []forecast[P]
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
