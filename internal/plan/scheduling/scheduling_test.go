package scheduling

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/plan/search/work"
)

const unlimited = math.MaxInt64 / 2

func newMeter(ctx context.Context) *work.Meter { return work.NewMeter(ctx, 1<<30) }

// randomProblem has only machines for limits, unless it is to be mixed.
func randomProblem(seed uint64, jobs int, mixed bool) *Problem {
	r := rand.New(rand.NewPCG(seed, 7))
	p := &Problem{Limits: Limits{Places: jobs, Groups: []int{1, 1}}}
	if mixed {
		p.Limits = Limits{Places: 1 + r.IntN(3), Groups: []int{1, 2}, Counters: []Counter{{1, 2}}}
	}
	level := 1.0
	for i := range jobs {
		job := Job{Duration: 1 + r.Int64N(9), Group: r.IntN(3) - 1}
		if i > 0 && r.IntN(3) > 0 {
			job.After = []int{r.IntN(i)}
		}
		if mixed {
			job.Duration, job.Passive = r.Int64N(4), r.IntN(6) == 0
			if amount := float64(r.IntN(3) - 1); amount != 0 && !p.Counters[0].overflows(level, amount) {
				job.Loads, level = []Load{{0, amount}}, level+amount
			}
		}
		p.Jobs = append(p.Jobs, job)
	}
	return p
}

// feasible checks the limits at every moment at which a job starts.
func (p *Problem) feasible(starts []int64) bool {
	for i, now := range starts {
		places, groups, low, high := 0, make([]int, len(p.Groups)), 1.0, 1.0
		for j, job := range p.Jobs {
			began, ended := starts[j] <= now, starts[j]+job.Duration <= now
			if !ended && slices.Contains(p.Jobs[i].After, j) {
				return false
			}
			if began && !ended && !job.Passive {
				places++
			}
			if began && !ended && job.Group != NoGroup {
				groups[job.Group]++
			}
			for _, load := range job.Loads {
				if ended || began && load.Amount > 0 {
					high += load.Amount
				}
				if ended || began && load.Amount < 0 {
					low += load.Amount
				}
			}
		}
		if places > p.Places || groups[0] > p.Groups[0] || groups[1] > p.Groups[1] || low < 0 || high > 2 {
			return false
		}
	}
	return true
}

// bestOrder dispatches every order that the problem allows.
func (p *Problem) bestOrder(order []int) int64 {
	if len(order) == len(p.Jobs) {
		return p.Dispatch(order).Makespan
	}
	best := Horizon
	for i := range p.Jobs {
		if !slices.Contains(order, i) && p.allows(append(order, i)) {
			best = min(best, p.bestOrder(append(order, i)))
		}
	}
	return best
}

// fitsSomehow tries every start for every job.
func (p *Problem) fitsSomehow(starts []int64, deadline int64) bool {
	if len(starts) == len(p.Jobs) {
		return p.feasible(starts)
	}
	for start := range deadline - p.Jobs[len(starts)].Duration + 1 {
		if p.fitsSomehow(append(starts, start), deadline) {
			return true
		}
	}
	return false
}

func TestNoStartsBeatTheBestOrder(t *testing.T) {
	for seed := range uint64(150) {
		p := randomProblem(seed, 4, true)
		for i := range p.Jobs {
			p.Jobs[i].Duration = max(p.Jobs[i].Duration, 1)
		}
		best := p.bestOrder(nil)
		require.True(t, p.fitsSomehow(nil, best), "seed %d", seed)
		require.False(t, p.fitsSomehow(nil, best-1), "seed %d", seed)
	}
}

func TestSchedulesKeepToTheLimitsAndAreNearlyAlwaysTheShortest(t *testing.T) {
	const problems = 300
	var longer int
	for seed := range uint64(problems) {
		p, meter := randomProblem(seed, 6, seed%2 == 0), newMeter(t.Context())
		for i := range p.Jobs {
			p.Jobs[i].Duration *= 1000 // the heuristics give a job without a duration one tick
		}
		s, best := p.Shorten(p.First(meter), 0, meter, unlimited), p.bestOrder(nil)
		require.True(t, p.allows(s.Order) && p.feasible(s.Starts), "seed %d", seed)
		require.LessOrEqual(t, p.LowerBound(), best, "seed %d", seed)
		if s.Makespan > best {
			longer++
		}
	}
	require.LessOrEqual(t, longer, problems/50)
}

func TestFitDecidesAsEveryOrderDoes(t *testing.T) {
	for seed := range uint64(300) {
		p, meter := randomProblem(seed, 7, false), newMeter(t.Context())
		best := p.bestOrder(nil)
		starts, _ := p.Fit(best, meter, unlimited)
		require.True(t, starts != nil && p.feasible(starts), "seed %d", seed)
		starts, finished := p.Fit(best-1, meter, unlimited)
		require.True(t, starts == nil && finished, "seed %d", seed)
	}
}

// jobShop has each job visit every machine, in an order of its own.
func jobShop(seed uint64, jobs, machines int) *Problem {
	r := rand.New(rand.NewPCG(seed, 8))
	p := &Problem{Limits: Limits{Places: jobs, Groups: slices.Repeat([]int{1}, machines)}}
	for range jobs {
		var after []int
		for _, machine := range r.Perm(machines) {
			p.Jobs, after = append(p.Jobs, Job{Duration: 1 + r.Int64N(99), Group: machine, After: after}), []int{len(p.Jobs)}
		}
	}
	return p
}

func TestTabuSearchReachesWhatBranchAndBoundProves(t *testing.T) {
	for seed := range uint64(8) {
		p, meter := jobShop(seed, 6, 6), newMeter(t.Context())
		s := p.Shorten(p.First(meter), 0, meter, unlimited)
		starts, finished := p.Fit(s.Makespan-1, meter, unlimited)
		require.True(t, starts == nil && finished, "seed %d", seed)
		starts, _ = p.Fit(s.Makespan, meter, unlimited)
		require.NotNil(t, starts, "seed %d", seed)
	}
}

func TestAnEndedContextStillGetsASchedule(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, meter := randomProblem(1, 200, true), newMeter(ctx)
	s := p.Shorten(p.First(meter), 0, meter, unlimited)
	require.True(t, p.allows(s.Order) && p.feasible(s.Starts))
	_, finished := jobShop(1, 6, 6).Fit(Horizon, meter, unlimited)
	require.False(t, finished)
}

func BenchmarkJobShop10x10(b *testing.B) {
	p := jobShop(1, 10, 10)
	for b.Loop() {
		meter := newMeter(b.Context())
		s := p.Shorten(p.First(meter), 0, meter, 250_000_000)
		b.ReportMetric(float64(s.Makespan), "makespan")
		b.ReportMetric(float64(meter.Spent), "work")
	}
}
