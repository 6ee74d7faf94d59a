package pattern

import (
	"math/rand/v2"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/h2"
	"github.com/goapher/goapher/internal/plan/search/radix"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

const (
	maxPool       = 1 << 12
	fewPartitions = 3
	maxPartitions = 12
)

// Learner builds ever better [Tables] for a task, a round at a time.
type Learner struct {
	// Unsolvable is set once a projection has shown that there is no plan.
	Unsolvable bool

	task    *task.Task
	meter   *work.Meter
	pairs   *h2.Pairs
	random  *rand.Rand // with a fixed seed
	costs   []int64
	writers task.Index
	passing []uint64 // by test on a variable of at most 64 values: those that pass
	goals   []int32  // the variables from which patterns grow
	turn    int      // counts the patterns grown
	small   int      // the weight up to which a projection is kept though it is idle

	pool       []*projection
	known      map[string]*projection
	partitions []partition
	buffers
}

// buffers is the working memory of a Learner.
type buffers struct {
	place, labelOf                 []int32 // by variable and by action; none when not in use
	actions, slots                 []int32
	table, goal                    []clause
	admitted, enabled              []uint64
	ranks, ends, values            []int32
	arcs                           []arc
	prices, wants, left, distances []int64
	state, flawed                  []int32
	name                           []byte
	heap                           radix.Heap
}

// NewLearner returns a learner for a reduced task. The pairs may be nil.
func NewLearner(t *task.Task, pairs *h2.Pairs, meter *work.Meter) *Learner {
	l := &Learner{
		task: t, meter: meter, pairs: pairs, random: rand.New(rand.NewPCG(1, 2)),
		costs: t.Costs(), writers: t.Writers(), passing: make([]uint64, len(t.Tests)), known: map[string]*projection{},
	}
	l.place, l.labelOf = slices.Repeat([]int32{none}, len(t.Vars)), slices.Repeat([]int32{none}, len(t.Actions))
	for a, cost := range l.costs {
		l.costs[a] = min(cost, maxCost)
	}
	for i, test := range t.Tests {
		if test.Set == nil {
			l.passing[i] = 1 << test.Val
			continue
		}
		for val, passes := range test.Set.Has {
			if passes {
				l.passing[i] |= 1 << val
			}
		}
	}
	for _, i := range t.Goal {
		if v := t.Tests[i].Var; tabulates(t.Vars[v]) {
			l.goals = append(l.goals, v)
		}
	}
	meter.Spend(10 * t.Size())
	return l
}

// Grow spends about the given work on new patterns that suit the samples: states
// that can be reached, and whose estimates should rise.
func (l *Learner) Grow(samples [][]int32, effort int64) {
	if len(l.goals) == 0 {
		return
	}
	l.forget()
	const perWeight = 100 // the work that a pattern takes, with its forerunners
	limit, first := l.meter.Spent+effort, l.turn < len(l.goals)
	maxWeight := int(min(effort/perWeight/int64(min(len(l.goals), 8)), maxRanks))
	l.small = maxWeight / 16
	if first {
		// A goal that is left out weakens every estimate.
		limit, l.small = limit+7*effort, maxWeight
	}
	for tries := 0; tries < 4*len(l.goals) && l.meter.Before(limit) && !l.Unsolvable; tries++ {
		if first && l.turn == len(l.goals) {
			break
		}
		state := l.task.Start
		if !first {
			state = samples[l.random.IntN(len(samples))]
		}
		l.refine(l.goals[l.turn%len(l.goals)], state, maxWeight, !first)
		l.turn++
	}
	l.rate()
}

// forget drops the larger projections that have been of no use.
func (l *Learner) forget() {
	crowded := len(l.pool) > maxPool/2
	l.pool = slices.DeleteFunc(l.pool, func(p *projection) bool {
		if p.uses > 0 || len(p.vars) == 1 || p.weight() <= l.small && p.trials < 8 && !crowded {
			return false
		}
		delete(l.known, string(l.nameOf(p.vars)))
		l.meter.Hold(-p.bytes())
		return true
	})
}

// Share spends about the given work on partitions for the samples, the first of
// them first. It returns new tables if any estimate has risen, and the part by
// which they have on average.
func (l *Learner) Share(samples [][]int32, effort, limit int64) (_ *Tables, gain float64) {
	best, owners := make([]int64, len(samples)), make([]int, len(samples))
	compare := func(index int) (gain float64) {
		c := l.partitions[index]
		l.meter.Spend(10 * len(c) * len(samples))
		for i, state := range samples {
			if h := c.estimate(state); h > best[i] {
				gain += float64(h-best[i]) / float64(h)
				best[i], owners[i] = h, index
			}
		}
		return gain
	}
	for index := range l.partitions {
		compare(index)
	}
	until := min(limit, l.meter.Spent+effort)
	for i := 0; i < len(samples) && (i == 0 || l.meter.Before(until)); i++ {
		if best[i] == task.Infinite {
			continue
		}
		c := l.partition(samples[i], limit)
		l.partitions = append(l.partitions, c)
		if more := compare(len(l.partitions) - 1); more > 0 && int64(4*c.bytes()) < l.meter.Room() {
			gain += more
			l.count(c, 1)
		} else {
			l.partitions = l.partitions[:len(l.partitions)-1]
		}
	}
	if gain == 0 {
		return nil, 0
	}
	l.retire(owners)
	return newTables(l.task, l.partitions, l.meter), gain / float64(len(samples))
}

// retire drops, down to a few, the partitions that are the best for no sample,
// and if there are still too many, the oldest of those that are for the fewest.
func (l *Learner) retire(owners []int) {
	wins := make([]int, len(l.partitions))
	for _, index := range owners {
		if index < len(wins) {
			wins[index]++
		}
	}
	for len(l.partitions) > maxPartitions || len(wins) > fewPartitions && slices.Min(wins) == 0 {
		i := slices.Index(wins, slices.Min(wins))
		l.count(l.partitions[i], -1)
		l.partitions, wins = slices.Delete(l.partitions, i, i+1), slices.Delete(wins, i, i+1)
	}
}

// count notes that a partition has come into use, or gone out of it.
func (l *Learner) count(c partition, change int) {
	l.meter.Hold(change * c.bytes())
	for _, s := range c {
		s.uses, s.trials = s.uses+change, 0
	}
}

// tabulates reports whether a variable may be in a pattern.
func tabulates(v task.Var) bool { return !v.Open() && !v.Wide }
