package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
)

func allFleets(columns []Column) bool {
	return len(columns) > 0 && !slices.ContainsFunc(columns, func(c Column) bool { return c.Summary.Fleet == nil })
}

// addFleetRows adds the figures of a whole fleet to a table.
func addFleetRows(columns []Column, add func(string, func(*tune.Summary) cell)) {
	count := func(name string, of func(*tune.Fleet) tune.Estimate[float64]) {
		add(name, func(s *tune.Summary) cell { return cellOf(of(s.Fleet), number) })
	}
	count("requests", func(f *tune.Fleet) tune.Estimate[float64] { return f.Requests })
	providers := map[string]tune.Estimate[float64]{}
	for _, c := range columns {
		maps.Copy(providers, c.Summary.Fleet.ByProvider)
	}
	if len(providers) > 1 {
		for _, name := range slices.Sorted(maps.Keys(providers)) {
			count("  to "+printable.Line(name), func(f *tune.Fleet) tune.Estimate[float64] { return f.ByProvider[name] })
		}
	}
	count("  failed", func(f *tune.Fleet) tune.Estimate[float64] { return f.Failed })
	count("  over the limit", func(f *tune.Fleet) tune.Estimate[float64] { return f.Limited })
	count("  busiest second", func(f *tune.Fleet) tune.Estimate[float64] { return f.Peak })
	count("total cost", func(f *tune.Fleet) tune.Estimate[float64] { return f.Cost })
	add("total time", func(s *tune.Summary) cell { return cellOf(s.Fleet.Time, span) })
}

// limits says in a few words how a group is limited.
func limits(q qos.GroupQos) string {
	var parts []string
	if q.Rate.Calls > 0 {
		parts = append(parts, fmt.Sprintf("%s in %v", printable.Count(q.Rate.Calls, "call"), q.Rate.Per))
	}
	if b := q.Breaker; b.Failures > 0 {
		return strings.Join(append(parts, fmt.Sprintf("breaker at %s for %v", printable.Count(b.Failures, "failure"), b.Cooldown)), ", ")
	}
	return strings.Join(append(parts, "no breaker"), ", ")
}

// Traffic draws, as SVG, the requests that each column's fleet sends in each second, on a logarithmic scale.
// It returns "" unless all the columns are of fleets.
func Traffic(columns ...Column) string {
	if !allFleets(columns) {
		return ""
	}
	const steps = 400
	end := time.Second
	for _, column := range columns {
		if seconds := column.Summary.Fleet.Traffic; len(seconds) > 0 {
			end = max(end, seconds[len(seconds)-1].At+time.Second)
		}
	}
	step := (end/steps + time.Second).Truncate(time.Second)
	floor, top := 0.5/step.Seconds(), 1.0 // a logarithmic scale has no 0
	c := newChart("time (s)", "requests a second")
	for i, column := range columns {
		rates := make([]float64, end/step+2)
		for _, s := range column.Summary.Fleet.Traffic {
			rates[s.At/step] += float64(s.Requests) / step.Seconds()
		}
		var points plotter.XYs
		for n, rate := range rates {
			x := float64(n) * step.Seconds()
			points = append(points, plotter.XY{X: x, Y: max(rate, floor)}, plotter.XY{X: x + step.Seconds(), Y: max(rate, floor)})
		}
		c.line(column.Title, points, colour(i))
		top = max(top, slices.Max(rates))
	}
	c.X.Tick.Marker = plot.TickerFunc(roundTicks)
	ticks := plot.ConstantTicks{{Value: floor, Label: "0"}}
	for power := math.Ceil(math.Log10(2 * floor)); math.Pow(10, power) <= 2*top; power++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: number(math.Pow(10, power))})
	}
	c.Y.Min, c.Y.Max, c.Y.Scale, c.Y.Tick.Marker = floor, 2*top, plot.LogScale{}, ticks
	return c.svg()
}
