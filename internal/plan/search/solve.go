package search

import (
	"math"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Unlimited is the effort of a search that goes on until it has a proof.
const Unlimited = math.MaxInt64 / 2

// Result is what a search has found out.
type Result struct {
	// Plan holds the IDs of the actions of the best plan, if one was Found.
	Plan []int32
	// Cost is that of Plan, or task.Infinite.
	Cost int64
	// Bound is a cost that no plan is below, or task.Infinite if there is none.
	Bound    int64
	Expanded int
}

// Found reports whether there is a plan in r.
func (r Result) Found() bool { return r.Cost < task.Infinite }

// Proven reports whether the plan is the cheapest, or, if none was found, that
// there is none.
func (r Result) Proven() bool { return r.Bound >= r.Cost }

// Technique is a set of the ways in which a search saves work.
type Technique uint

// The techniques. None changes the cost of a proven plan. TinyBudget and Stocks
// are switched off with the one before them.
const (
	Tiny Technique = 1 << iota
	TinyBudget
	Splitting
	Covering
	Dividing
	Stubborn
	Stocks // stubborn sets that know when more is never worse
	Mutexes
	Patterns
	Flows
	Cuts
	Tables // the A* that does without LM-cut
	Pricing
	Factoring
	Symmetry
	Branching // of the linear program of Flows
	Greedy
)

// Tuning lets tests reach techniques that small tasks would not need. The zero
// value is the best for all other uses.
type Tuning struct {
	Without Technique
	Eager   bool // use everything else from the start
	// MaxPairs is that of package compile, which reads it.
	MaxPairs int
	Seen     *Technique // if not nil, gains each technique that has had an effect
}

// Note records that a technique has had an effect.
func (t Tuning) Note(technique Technique) {
	if t.Seen != nil {
		*t.Seen |= technique
	}
}

// Uses reports whether the technique is switched on.
func (t Tuning) Uses(technique Technique) bool { return t.Without&technique == 0 }

// Solve searches a linked task, whose action IDs are their indexes, until it has
// a proof, the meter has spent limit, or the meter halts. The plan that it
// returns has no step that could be left out.
func Solve(t *task.Task, meter *work.Meter, limit int64, tuning Tuning) Result {
	s := &solver{meter: meter, tuning: tuning, anytime: limit < Unlimited}
	r := s.withinBudget(t, limit)
	r.Expanded = s.expanded
	return r
}

type solver struct {
	meter      *work.Meter
	tuning     Tuning
	anytime    bool // a plan without a proof is of use
	expanded   int
	small      *TinyTask // nil until needed
	tinyFailed bool      // a tiny search has failed, and so would those of variants
	nesting    int       // the factored searches that are under way
}

// cheapest solves t, ignoring its budget.
func (s *solver) cheapest(t *task.Task, limit int64) Result {
	free := t.Priced(t.Costs())
	if r := s.tiny(free); r.Proven() {
		return r
	}
	reduced := s.reduce(free)
	if reduced == nil {
		return Result{Cost: task.Infinite, Bound: task.Infinite}
	}
	parts := []*task.Task{reduced}
	if s.tuning.Uses(Splitting) {
		parts = reduced.Split()
		if len(parts) > 1 {
			s.tuning.Note(Splitting)
		}
	}
	if len(parts) >= minFactors && s.mayFactor(reduced) {
		parts = []*task.Task{reduced} // factoring finds the same parts, and keeps them in order
	}

	var all Result
	for i, part := range parts {
		share := limit
		if s.anytime && i < len(parts)-1 {
			share -= (limit - s.meter.Spent) / 2
		}
		r := Result{Cost: task.Infinite}
		if verdict := s.factorFirst(part, &r, share); verdict != settled {
			s.part(part, &r, nil, share, verdict)
		}
		if r.Bound >= task.Infinite {
			return r
		}
		all.Plan = append(all.Plan, r.Plan...)
		all.Cost, all.Bound = min(all.Cost+r.Cost, task.Infinite), all.Bound+r.Bound
	}
	s.trim(t, &all)
	return all
}

func (s *solver) reduce(t *task.Task) *task.Task {
	s.meter.Spend(100 * t.Size())
	return t.Reduce()
}

// factorFirst tries factoring before the other searches. It gets little effort if the portfolio can go on with it.
func (s *solver) factorFirst(t *task.Task, r *Result, limit int64) verdict {
	if s.covers(t) {
		return s.factor(t, r, limit, Unlimited)
	}
	return s.factor(t, r, limit, firstFactoring*int64(t.Size()))
}

func (s *solver) covers(t *task.Task) bool { return s.tuning.Uses(Covering) && monotone(t) }

// part improves r, the best that is known about a reduced task.
func (s *solver) part(t *task.Task, r *Result, prices []price, limit int64, factoring verdict) {
	held := s.meter.Bytes
	switch {
	case t.Holds(t.Goal, t.Start):
		*r = Result{}
	case s.covers(t):
		s.tuning.Note(Covering)
		s.cover(t, r, prices, limit)
	default:
		s.runPortfolio(t, r, prices, limit, factoring)
	}
	r.Bound = min(r.Bound, r.Cost)
	s.meter.Bytes = held
}

// offer makes plan, a list of indexes into t.Actions, the best if it is cheaper
// and fits the budget.
func (r *Result) offer(t *task.Task, plan []int32) {
	cost := costOf(t, plan)
	if cost >= r.Cost || overrun(t, plan) >= 0 {
		return
	}
	r.Cost, r.Plan = cost, make([]int32, len(plan))
	for i, a := range plan {
		r.Plan[i] = t.Actions[a].ID
	}
}
