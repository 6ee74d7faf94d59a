package optimize

import (
	"cmp"
	"container/heap"
	"encoding/binary"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/scheduling"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// exactSearch is multi-objective A* over sequences of steps, each of which starts as early as it can once the one before has.
// Every schedule is that of the order of its starts, or worse, so it misses none.
type exactSearch struct {
	*optimizer
	timed bool
	// sums lists the weights of each objective and of its charges, and then the task's budgets.
	sums   [][]int64
	open   frontier
	labels map[string][]*label
	made   int
	key    []byte // a buffer
	// unmet is the least of the values that a sequence promised and its plan did not keep, since Deorder ordered more.
	unmet []int64
}

// label is a sequence of steps. Its state is that after all of them, though some are still running.
type label struct {
	parent    *label
	action    int32
	depth     int
	serial    int
	state     []int32
	totals    []int64 // one for each of the sums
	line      scheduling.Timeline
	bounds    []int64 // one for each objective
	dominated bool
}

// mostWorkloads is how many are worth a bound at every label.
const mostWorkloads = 16

func (o *optimizer) searchExactly(limit int64) {
	if !o.Prove && int64(len(o.best.Steps)*len(o.best.Steps)/2)*int64(12*o.relaxation.size) > limit-o.Meter.Spent {
		return // it would not come to the end of one plan
	}
	s := exactSearch{optimizer: o, timed: o.timeMatters(), labels: map[string][]*label{}}
	for _, objective := range o.Objectives {
		if !objective.Time {
			s.sums = append(s.sums, objective.Weights)
		}
		for _, c := range objective.Charges {
			s.sums = append(s.sums, c.Weights)
		}
	}
	for resource := range o.Task.Budget {
		uses := make([]int64, len(o.Task.Actions))
		for a := range uses {
			uses[a] = o.Task.Actions[a].Uses[resource]
		}
		s.sums = append(s.sums, uses)
	}
	root := &label{state: o.Task.Start, totals: make([]int64, len(s.sums))}
	if s.timed {
		root.line = o.NewTimeline()
	}

	held, before := o.Meter.Bytes, o.best
	s.add(root)
	for len(s.open) > 0 && s.promising(s.open[0].bounds) && !o.settled(len(o.Objectives)) && o.Meter.Before(limit) {
		if l := heap.Pop(&s.open).(*label); !l.dominated && !s.expand(l, limit) {
			heap.Push(&s.open, l)
		}
		if limit > o.limit && s.provesRanked() {
			limit = o.Meter.Spent + o.Units/32
			o.limit = max(o.limit, limit)
		}
	}
	o.Meter.Bytes = held
	if o.compare(o.best, before) < 0 {
		o.trim()
	}
	s.conclude()
}

// least returns values that no plan still to be found is below, or nil if there is no such plan.
func (s *exactSearch) least() []int64 {
	if len(s.open) > 0 && (s.unmet == nil || slices.Compare(s.open[0].bounds, s.unmet) < 0) {
		return s.open[0].bounds
	}
	return s.unmet
}

func (s *exactSearch) provesRanked() bool {
	return !s.late(s.best) && (s.settled(s.Ranked) || len(s.open) > 0 && slices.Compare(s.open[0].bounds[:s.Ranked], s.best.Values[:s.Ranked]) >= 0)
}

func (s *exactSearch) conclude() {
	least := s.least()
	if !s.late(s.best) && (least == nil || slices.Compare(s.best.Values, least) < 0) {
		least = s.best.Values
	}
	if least == nil {
		s.leastTime = max(s.leastTime, scheduling.RoundUp(s.Deadline+1, s.grain))
	} else if slices.Compare(least, s.bounds) > 0 {
		s.bounds = least
	}
}

func (s *exactSearch) promising(values []int64) bool {
	return s.late(s.best) || slices.Compare(values, s.best.Values) < 0
}

// expand reports whether it had the effort for all the successors.
func (s *exactSearch) expand(l *label, limit int64) bool {
	s.expanded++
	s.Meter.Spend(s.relaxation.size)
	if closing, reached := s.finish(l.state); reached {
		s.arrive(l, closing)
	}
	for _, id := range s.relaxation.actions {
		if a := &s.Task.Actions[id]; !a.Closing && s.Task.Holds(a.Needs, l.state) {
			if !s.Meter.Before(limit) {
				return false
			}
			s.add(s.successor(l, a))
		}
	}
	return true
}

func (s *exactSearch) arrive(l *label, closing []int32) {
	steps := make([]int32, l.depth)
	for at := l; at.parent != nil; at = at.parent {
		steps[at.depth-1] = at.action
	}
	values := s.values(slices.Concat(steps, closing), l.line.End())
	if !s.promising(values) {
		return
	}
	s.offer(steps, true, s.Meter.Spent)
	if s.promising(values) && (s.unmet == nil || slices.Compare(values, s.unmet) < 0) {
		s.unmet = values
	}
}

func (s *exactSearch) successor(l *label, a *task.Action) *label {
	next := &label{parent: l, action: a.ID, depth: l.depth + 1, state: slices.Clone(l.state), totals: slices.Clone(l.totals)}
	a.Apply(next.state)
	for i, weights := range s.sums {
		next.totals[i] = min(next.totals[i]+weights[a.ID], task.Infinite)
	}
	if s.timed {
		var ready int64
		for _, running := range l.line.Running {
			if s.Conflict(int32(running.ID), a.ID) {
				ready = running.End
			}
		}
		next.line = l.line.Clone()
		next.line.Start(&s.Limits, int(a.ID), new(s.job(a.ID, l.line.Counters)), ready)
	}
	s.Meter.Spend(300 + 2*len(l.state) + 30*len(l.line.Running))
	return next
}

// add opens a label, unless it is of no use or another is as good in every way.
func (s *exactSearch) add(l *label) {
	s.key = s.key[:0]
	for _, value := range l.state {
		s.key = binary.AppendVarint(s.key, int64(value))
	}
	for _, c := range l.line.Counters {
		s.key = binary.LittleEndian.AppendUint64(s.key, math.Float64bits(c.Level))
	}
	rivals := s.labels[string(s.key)]
	s.Meter.Spend(15 * len(rivals))
	if slices.ContainsFunc(rivals, func(rival *label) bool { return rival.dominates(l) }) || !s.estimate(l) || !s.promising(l.bounds) {
		return
	}
	rivals = slices.DeleteFunc(rivals, func(rival *label) bool {
		rival.dominated = l.dominates(rival)
		return rival.dominated
	})
	s.labels[string(s.key)], s.made, l.serial = append(rivals, l), s.made+1, s.made
	s.Meter.Hold(400 + len(s.key) + 4*len(l.state) + 8*(len(l.totals)+len(l.bounds)) + 24*len(l.line.Running))
	heap.Push(&s.open, l)
}

// dominates reports whether whatever can follow another label of the same state can follow l, no later and no dearer.
func (l *label) dominates(other *label) bool {
	for i, total := range l.totals {
		if total > other.totals[i] {
			return false
		}
	}
	return l.line.Now <= other.line.Now && !slices.ContainsFunc(l.line.Running, func(own scheduling.Running) bool {
		return own.End > other.line.Now && !slices.ContainsFunc(other.line.Running, func(theirs scheduling.Running) bool {
			return theirs.ID == own.ID && theirs.End >= own.End
		})
	})
}

// estimate sets the label's bounds, and reports whether it may still lead to a plan within the budgets and the deadline.
func (s *exactSearch) estimate(l *label) bool {
	r := s.relaxation
	r.findLandmarks(l.state)
	var makespan int64
	if s.timed {
		if makespan = s.estimateTime(l); makespan > s.Deadline || makespan >= scheduling.Horizon {
			return false
		}
	}
	column := 0
	next := func() int64 {
		column++
		rest := max(r.landmarkWeight(s.sums[column-1]), r.heaviest(s.sums[column-1], l.state))
		return min(l.totals[column-1]+rest, task.Infinite)
	}
	l.bounds = make([]int64, len(s.Objectives))
	for i, objective := range s.Objectives {
		if l.bounds[i] = makespan; !objective.Time {
			l.bounds[i] = next()
		}
		for _, c := range objective.Charges {
			l.bounds[i] = min(l.bounds[i]+max(next()-c.Free, 0), task.Infinite)
		}
		if l.bounds[i] >= task.Infinite {
			return false
		}
	}
	return !slices.ContainsFunc(s.Task.Budget, func(limit int64) bool { return next() > limit })
}

func (s *exactSearch) estimateTime(l *label) int64 {
	makespan := s.relaxation.makespan(l.state, &l.line)
	for i := range s.loads[:min(len(s.loads), mostWorkloads)] {
		w := &s.loads[i]
		work := s.relaxation.landmarkWeight(w.fill(s.Problem))
		for _, running := range l.line.Running {
			if w.holds(running.Job) {
				work = min(work+running.End-l.line.Now, scheduling.Horizon)
			}
		}
		makespan = max(makespan, l.line.Now+scheduling.Share(work, w.limit))
	}
	return scheduling.RoundUp(makespan, s.grain)
}

// frontier is a heap of labels: the least bounds first, and of those the deepest.
type frontier []*label

func (f frontier) Len() int { return len(f) }
func (f frontier) Less(i, j int) bool {
	a, b := f[i], f[j]
	return cmp.Or(slices.Compare(a.bounds, b.bounds), b.depth-a.depth, a.serial-b.serial) < 0
}
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(l any)   { *f = append(*f, l.(*label)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
