package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune"
)

// A Column is one of the simulations that are compared.
type Column struct {
	Title   string
	Summary *tune.Summary
}

// columnsOf returns today's settings beside the recommended ones.
func columnsOf(r *tune.Recommendation) []Column {
	return []Column{{"today", r.Today}, {"recommended", r.Recommended}}
}

// A row is one measure, with a cell for each column.
type row struct {
	Name  string
	Cells []cell
}

// A cell's Interval is empty where every run gave the same.
type cell struct{ Value, Interval string }

func cellOf[T float64 | time.Duration](e tune.Estimate[T], format func(T) string) cell {
	if low, high := format(e.Low), format(e.High); low != high {
		return cell{format(e.Value), "(" + low + " to " + high + ")"}
	}
	return cell{Value: format(e.Value)}
}

func rows(columns []Column) []row {
	var all []row
	add := func(name string, of func(*tune.Summary) cell) {
		r := row{Name: name}
		for _, c := range columns {
			r.Cells = append(r.Cells, of(c.Summary))
		}
		all = append(all, r)
	}
	add("success rate", func(s *tune.Summary) cell { return cellOf(s.SuccessRate, printable.Percent) })
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Summary.Fallbacks > 0 }) {
		add("  by a fallback", func(s *tune.Summary) cell {
			return cell{Value: printable.Percent(float64(s.Fallbacks) / float64(s.Runs))}
		})
	}
	others := map[graph.Status]int{}
	for _, c := range columns {
		maps.Copy(others, c.Summary.Statuses)
	}
	delete(others, graph.GoalAchieved)
	for _, status := range slices.Sorted(maps.Keys(others)) {
		add("  "+string(status), func(s *tune.Summary) cell {
			return cell{Value: printable.Percent(float64(s.Statuses[status]) / float64(s.Runs))}
		})
	}
	add("mean cost", func(s *tune.Summary) cell { return cellOf(s.MeanCost, number) })
	add("mean attempts", func(s *tune.Summary) cell { return cellOf(s.MeanAttempts, number) })
	add("mean replans", func(s *tune.Summary) cell { return cellOf(s.MeanReplans, number) })
	add("mean time", func(s *tune.Summary) cell { return cellOf(s.MeanTime, span) })
	add("p50 time", func(s *tune.Summary) cell { return cellOf(s.P50, span) })
	add("p95 time", func(s *tune.Summary) cell { return cellOf(s.P95, span) })
	add("p99 time", func(s *tune.Summary) cell { return cellOf(s.P99, span) })
	if allFleets(columns) {
		addFleetRows(columns, add)
	}
	return all
}

// number keeps three digits, or all before the point.
func number(f float64) string {
	if math.Abs(f) >= 100 && math.Abs(f) < 1e15 {
		return strconv.FormatFloat(f, 'f', 0, 64)
	}
	return strconv.FormatFloat(f, 'g', 3, 64)
}

func span(d time.Duration) string { return printable.Duration(d).String() }

// Table returns the columns side by side, as lines for a terminal. Each estimate has its 95% confidence interval.
func Table(columns ...Column) string {
	lines := [][]string{{""}}
	for _, c := range columns {
		lines[0] = append(lines[0], printable.Line(c.Title))
	}
	for _, r := range rows(columns) {
		line := []string{r.Name}
		for _, c := range r.Cells {
			line = append(line, fmt.Sprintf("%-7s %s", c.Value, c.Interval))
		}
		lines = append(lines, line)
	}
	widths := make([]int, len(columns)+1)
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], printable.Width(text)+3)
		}
	}
	var b strings.Builder
	for _, line := range lines {
		for i, text := range line {
			line[i] = printable.Pad(text, widths[i])
		}
		if text := strings.TrimRight(strings.Join(line, ""), " "); text != "" {
			b.WriteString(text + "\n")
		}
	}
	return b.String()
}
