package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A subsample measures alternatives to the recommendation on the first of its runs, since there are many to measure.
// What an alternative changes there is applied to the recommendation's figures, which come from all of the runs.
type subsample struct {
	*candidate
	whole Point
}

// subsampleWork is what measuring an alternative may take, in runs and attempts.
const subsampleWork = 30_000

func newSubsample(c *candidate) subsample {
	runs := min(max(int(subsampleWork/(1+c.MeanAttempts)), 1000), len(c.samples))
	return subsample{newCandidate(c.picks, c.series, c.samples[:runs]), c.Point}
}

// project returns what an alternative would come to on all of the runs.
func (e subsample) project(c *candidate) Point {
	return Point{
		SuccessRate:  min(max(e.whole.SuccessRate+(c.SuccessRate-e.SuccessRate), 0), 1),
		MeanCost:     max(e.whole.MeanCost+(c.MeanCost-e.MeanCost), 0),
		MeanAttempts: max(e.whole.MeanAttempts+(c.MeanAttempts-e.MeanAttempts), 0),
		MeanTime:     max(e.whole.MeanTime+(c.MeanTime-e.MeanTime), 0),
	}
}

// tradeOffPoints is how many of the settings that the search saw are measured afresh.
const tradeOffPoints = 8

func (t *tuner) tradeOff(ctx context.Context, seen []evaluation, tuned subsample) ([]Point, error) {
	forecasts := make([]forecast[logPosition], len(seen))
	for i, c := range seen {
		forecasts[i] = forecast[logPosition]{c.picks, int(math.Round((1 - c.SuccessRate) * maxRuns)), t.score(c.Point)}
	}
	measured, c := []Point{tuned.whole}, tuned.candidate
	for _, f := range thin(paretoFront(forecasts), tradeOffPoints) {
		var err error
		if c, err = t.vary(ctx, c, t.log.at(f.picks)); err != nil {
			return nil, err
		}
		measured = append(measured, tuned.project(c))
	}
	return t.frontier(measured), nil
}

// frontier returns the points that no other beats in both success and the objective, the least successful first.
func (t *tuner) frontier(measured []Point) []Point {
	objective := func(p Point) float64 { o, _ := t.measures(p); return o }
	slices.SortFunc(measured, func(a, b Point) int {
		return cmp.Or(cmp.Compare(b.SuccessRate, a.SuccessRate), cmp.Compare(objective(a), objective(b)))
	})
	var points []Point
	for _, p := range measured {
		if len(points) == 0 || objective(p) < objective(points[0]) {
			points = slices.Insert(points, 0, p)
		}
	}
	return points
}
