package report

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/goapher/goapher/tune"
)

// Times draws, as SVG, the share of each column's runs that have ended by each time.
func Times(columns ...Column) string {
	const steps = 400
	c := newChart("time", "runs ended (%)")
	shortest, longest := time.Duration(math.MaxInt64), time.Millisecond
	for _, column := range columns {
		times := column.Summary.Times
		if i, _ := slices.BinarySearch(times, 1); i < len(times) {
			shortest, longest = min(shortest, times[i]), max(longest, times[len(times)-1])
		}
	}
	// The scale is logarithmic, so runs that take no time stand at its left edge.
	left, right := min(shortest, longest).Seconds()/2, longest.Seconds()*1.5
	for i, column := range columns {
		times := column.Summary.Times
		points := plotter.XYs{{X: left}}
		for step := range min(steps, len(times)) {
			n := (step + 1) * len(times) / min(steps, len(times))
			x, y := max(times[n-1].Seconds(), left), 100*float64(n)/float64(len(times))
			if last := &points[len(points)-1]; last.X == x && len(points) > 1 {
				last.Y = y
			} else {
				points = append(points, plotter.XY{X: x, Y: last.Y}, plotter.XY{X: x, Y: y})
			}
		}
		c.line(column.Title, append(points, plotter.XY{X: right, Y: 100}), colour(i))
	}
	c.X.Min, c.X.Max, c.X.Scale, c.X.Tick.Marker = left, right, plot.LogScale{}, plot.TickerFunc(timeTicks)
	c.Y.Min, c.Y.Max, c.Y.Tick.Marker = 0, 102, plot.TickerFunc(roundTicks)
	return c.svg()
}

func timeTicks(least, most float64) (ticks []plot.Tick) {
	for _, label := range []string{"1µs", "10µs", "100µs", "1ms", "3ms", "10ms", "30ms", "100ms", "300ms", "1s", "3s", "10s", "30s", "2m", "10m", "1h", "6h", "24h", "240h"} {
		if d, _ := time.ParseDuration(label); d.Seconds() >= least && d.Seconds() <= most {
			ticks = append(ticks, plot.Tick{Value: d.Seconds(), Label: label})
		}
	}
	return ticks
}

// objective returns the name of what a recommendation minimises, and how to read it.
func objective(r *tune.Recommendation) (string, func(tune.Point) float64) {
	switch {
	case r.Objective == tune.Fastest:
		return "mean time (s)", func(p tune.Point) float64 { return p.MeanTime.Seconds() }
	case r.Today.MeanCost.Value == 0 && r.Recommended.MeanCost.Value == 0:
		return "mean attempts", func(p tune.Point) float64 { return p.MeanAttempts }
	}
	return "mean cost", func(p tune.Point) float64 { return p.MeanCost }
}

// TradeOff draws, as SVG, the least of the objective that was found at each success rate, with today's settings and
// the recommended ones.
func TradeOff(r *tune.Recommendation) string {
	name, measure := objective(r)
	c := newChart("success rate (%)", name)
	place := func(p tune.Point) plotter.XY { return plotter.XY{X: 100 * p.SuccessRate, Y: measure(p)} }
	var curve plotter.XYs
	for _, p := range r.TradeOff {
		curve = append(curve, place(p))
	}
	c.line("best found", curve, color.Gray{Y: 110})
	c.dots("", curve, color.Gray{Y: 110}, 2.5)
	for i, column := range columnsOf(r) {
		s := column.Summary
		p := tune.Point{SuccessRate: s.SuccessRate.Value, MeanCost: s.MeanCost.Value, MeanAttempts: s.MeanAttempts.Value, MeanTime: s.MeanTime.Value}
		c.dots(column.Title, plotter.XYs{place(p)}, colour(i), 5.5-1.5*vg.Length(i))
	}
	loosen(&c.Y, 0, math.Inf(1))
	c.line("required", plotter.XYs{{X: 100 * r.Required, Y: c.Y.Min}, {X: 100 * r.Required, Y: c.Y.Max}}, colour(2))
	loosen(&c.X, 0, 100)
	return c.svg()
}

// maxLines is how many actions one chart shows.
const maxLines = 6

// Attempts draws, as SVG, the objective against the MaxAttempts of each action, with all else as recommended. A large
// dot marks the recommendation, and a ring a choice that misses the required success rate. Of many actions, it shows
// the six that matter most. It returns "" where no action has a choice.
func Attempts(r *tune.Recommendation) string {
	name, measure := objective(r)
	spread := func(a tune.Advice) float64 {
		least, most := math.Inf(1), 0.0
		for _, p := range a.ByAttempts {
			least, most = min(least, measure(p)), max(most, measure(p))
		}
		return most - least
	}
	advice := slices.DeleteFunc(slices.Clone(r.Advice), func(a tune.Advice) bool { return len(a.ByAttempts) == 0 })
	if len(advice) == 0 {
		return ""
	}
	slices.SortStableFunc(advice, func(a, b tune.Advice) int { return cmp.Compare(spread(b), spread(a)) })

	c := newChart("max attempts", name)
	var ticks plot.ConstantTicks
	for i, a := range advice[:min(len(advice), maxLines)] {
		var all, short plotter.XYs
		for _, attempts := range slices.Sorted(maps.Keys(a.ByAttempts)) {
			xy := plotter.XY{X: float64(attempts), Y: measure(a.ByAttempts[attempts])}
			all = append(all, xy)
			if a.ByAttempts[attempts].SuccessRate < r.Required {
				short = append(short, xy)
			}
			if tick := (plot.Tick{Value: xy.X, Label: strconv.Itoa(attempts)}); !slices.Contains(ticks, tick) {
				ticks = append(ticks, tick)
			}
		}
		c.line(a.Action, all, colour(i))
		c.dots("", all, colour(i), 3)
		c.dots("", plotter.XYs{{X: float64(a.Recommended.MaxAttempts), Y: measure(a.ByAttempts[a.Recommended.MaxAttempts])}}, colour(i), 5.5)
		c.dots("", short, color.White, 2)
	}
	loosen(&c.X, 0, math.Inf(1))
	loosen(&c.Y, 0, math.Inf(1))
	c.X.Tick.Marker = ticks
	return c.svg()
}
