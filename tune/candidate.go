package tune

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
)

// Point is what one choice of settings comes to.
type Point struct {
	SuccessRate  float64       `json:"success_rate"`
	MeanCost     float64       `json:"mean_cost"`
	MeanAttempts float64       `json:"mean_attempts"`
	MeanTime     time.Duration `json:"mean_time_ns"`
}

// A candidate is a pick for each knob, with the runs that were made under them.
type candidate struct {
	picks   []pick
	series  rng
	samples []sample
	outcome
}

type outcome struct {
	Point
	failures int
}

// An evaluation is what the search keeps of a candidate.
type evaluation struct {
	picks logPosition
	outcome
}

// tuner measures candidates.
type tuner struct {
	*sampler
	knobs []knob
	opts  Options
	log   pickLog
	// free says that no action has a cost, so that the cheapest runs are those with the fewest attempts.
	free bool
}

func (t *tuner) simulator(picks []pick) *sim.Simulator {
	settings := make(map[string]qos.ActionQos, len(picks))
	for i, p := range picks {
		settings[t.knobs[i].action] = t.knobs[i].qos(p)
	}
	return t.WithQos(settings)
}

// everywhere returns the same kind of pick for each knob.
func (t *tuner) everywhere(choose func(*knob) pick) []pick {
	picks := make([]pick, len(t.knobs))
	for i := range picks {
		picks[i] = choose(&t.knobs[i])
	}
	return picks
}

func (t *tuner) measure(ctx context.Context, picks []pick, series rng, runs int) (*candidate, error) {
	samples, err := t.series(ctx, t.simulator(picks), series, runs)
	return newCandidate(picks, series, samples), err
}

// vary measures other picks on the runs of a candidate. A run meets the same random numbers under both, so only those are made
// again in which an action whose pick has changed failed often enough for that to matter.
func (t *tuner) vary(ctx context.Context, from *candidate, picks []pick) (*candidate, error) {
	type change struct {
		action int
		streak uint8
	}
	var changes []change
	for i, k := range t.knobs {
		if picks[i] != from.picks[i] {
			changes = append(changes, change{k.faultyIndex, uint8(min(k.failuresToDiffer(picks[i], from.picks[i]), math.MaxUint8))})
		}
	}
	var affected []int
	for n := range from.samples {
		streaks := from.samples[n].streaks
		if streaks != nil && slices.ContainsFunc(changes, func(c change) bool { return streaks[c.action] >= c.streak }) {
			affected = append(affected, n)
		}
	}
	if len(affected) == 0 {
		same := *from
		same.picks = picks
		return &same, ctx.Err()
	}
	samples := slices.Clone(from.samples)
	err := t.fill(ctx, t.simulator(picks), from.series, samples, affected)
	return newCandidate(picks, from.series, samples), err
}

// with returns picks with one of them replaced.
func with[P any](picks []P, knob int, p P) []P {
	picks = slices.Clone(picks)
	picks[knob] = p
	return picks
}

func newCandidate(picks []pick, series rng, samples []sample) *candidate {
	c := &candidate{picks: picks, series: series, samples: samples}
	var cost, attempts, took float64
	for i := range samples {
		s := &samples[i]
		cost, attempts, took = cost+s.cost, attempts+float64(s.attempts), took+float64(s.took)
		if s.status != graph.GoalAchieved {
			c.failures++
		}
	}
	n := float64(len(samples))
	c.Point = Point{(n - float64(c.failures)) / n, cost / n, attempts / n, time.Duration(took / n)}
	return c
}

// measures returns what is minimised and, second, the other thing that could have been. Both are above 0.
func (t *tuner) measures(p Point) (objective, other float64) {
	cost, took := p.MeanCost+math.SmallestNonzeroFloat32, float64(p.MeanTime+time.Millisecond)
	if t.free {
		cost += p.MeanAttempts
	}
	if t.opts.Objective == Fastest {
		return took, cost
	}
	return cost, took
}

// score is the objective on a scale on which 0.01 is one percent. The other measure breaks near ties: settings that
// take twice as long must be 0.2% cheaper.
func (t *tuner) score(p Point) float64 {
	objective, other := t.measures(p)
	return math.Log(objective) + 0.003*math.Log(other)
}
