package tune

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/goapher/goapher/graph"
)

// Summary sums up simulated runs. Its means and percentiles are over all of them, those that failed too.
type Summary struct {
	Runs     int
	Statuses map[graph.Status]int
	// Fallbacks counts the successes that reached a fallback in some stage.
	Fallbacks int

	SuccessRate  Estimate[float64]
	MeanCost     Estimate[float64]
	MeanAttempts Estimate[float64]
	MeanReplans  Estimate[float64]

	MeanTime Estimate[time.Duration]
	P50      Estimate[time.Duration]
	P95      Estimate[time.Duration]
	P99      Estimate[time.Duration]
	// Times holds the time of each run, the shortest first.
	Times []time.Duration

	// Fleet is set where the scenario has an ArrivalRate. The fields above are then of the runs of several fleets, and their
	// intervals come from the differences between those.
	Fleet *Fleet
}

// Estimate is a measured value with its 95% confidence interval. The interval covers the sampling error of the simulation, and
// not any error in the fault model.
type Estimate[T float64 | time.Duration] struct {
	Value T
	Low   T
	High  T
}

// tail is the chance that is left on each side of an interval.
const tail = 0.025

func summarize(samples []sample) *Summary {
	s := &Summary{Runs: len(samples), Statuses: map[graph.Status]int{}, Times: make([]time.Duration, len(samples))}
	for i, run := range samples {
		s.Statuses[run.status]++
		if run.fallback {
			s.Fallbacks++
		}
		s.Times[i] = run.took
	}
	slices.Sort(s.Times)

	s.SuccessRate = proportion(s.Statuses[graph.GoalAchieved], s.Runs)
	s.MeanCost = mean(samples, func(s sample) float64 { return s.cost })
	s.MeanAttempts = mean(samples, func(s sample) float64 { return float64(s.attempts) })
	s.MeanReplans = mean(samples, func(s sample) float64 { return float64(s.replans) })
	s.MeanTime = mean(samples, func(s sample) time.Duration { return s.took })
	s.P50, s.P95, s.P99 = quantile(s.Times, 0.5), quantile(s.Times, 0.95), quantile(s.Times, 0.99)
	return s
}

// proportion has Wilson's interval, which holds near 0 and 1, where success rates lie.
func proportion(hits, trials int) Estimate[float64] {
	z, n := distuv.UnitNormal.Quantile(1-tail), float64(trials)
	p := float64(hits) / n
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	e := Estimate[float64]{p, (centre - half) / (1 + z*z/n), (centre + half) / (1 + z*z/n)}
	switch hits {
	case 0:
		e.Low = 0
	case trials:
		e.High = 1
	}
	return e
}

// mean has Student's interval. What is measured is never negative.
func mean[S any, T float64 | time.Duration](samples []S, of func(S) T) Estimate[T] {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = float64(of(s))
	}
	if slices.Min(values) == slices.Max(values) {
		v := of(samples[0])
		return Estimate[T]{v, v, v}
	}
	n := float64(len(values))
	m, deviation := stat.MeanStdDev(values, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-tail) * stat.StdErr(deviation, n)
	return Estimate[T]{T(m), T(max(m-half, 0)), T(m + half)}
}

// quantile has the interval between two order statistics, which assumes nothing about the distribution.
func quantile(sorted []time.Duration, q float64) Estimate[time.Duration] {
	n := float64(len(sorted))
	at := func(rank float64) time.Duration { return sorted[int(min(max(math.Ceil(rank), 1), n))-1] }
	half := distuv.UnitNormal.Quantile(1-tail) * math.Sqrt(n*q*(1-q))
	return Estimate[time.Duration]{at(n * q), at(n*q - half), at(n*q + half + 1)}
}
