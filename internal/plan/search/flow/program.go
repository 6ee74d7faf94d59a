package flow

import (
	"cmp"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// A Program bounds the cost of a task in which supplies must first be opened, as a host must be started before work
// can be put on it. A linear program would open each only as far as it is used. This one branches on whether an action is
// taken at all, and always goes on with the branch whose bound is least.
type Program struct {
	meter   *work.Meter
	yields  [][]float64 // by demand and action
	lacking []float64
	costs   []float64
	exact   []int64 // the same costs
	// dear is the mean cost, above which an action counts as dear.
	dear float64

	open []branch // the least bound last
	// closed is the least bound of the branches that cannot be divided.
	closed int64
	hints  []hint
	turn   int
}

type branch struct {
	taken, banned []int32
	bound         int64
	// next is the action to divide it by, or -1 if it has not been solved.
	next int32
}

// A hint is the dear actions that a solution does without, and the cost of the other dear ones.
type hint struct {
	unused []int32
	cost   int64
}

const (
	maxHints = 8
	// whole is how near to 0 or 1 the use of an action counts as that.
	whole = 1e-6
	// maxPrice keeps the program of a branch that has no plan from being unbounded. It is in costs of all the actions.
	maxPrice = 1e3
)

// NewProgram returns nil if t has no supply that must be opened, or is too large.
func NewProgram(t *task.Task, meter *work.Meter) *Program {
	if !fits(t) {
		return nil
	}
	openings := openings(t)
	meter.Spend(10 * t.Size())
	if len(openings) == 0 {
		return nil
	}
	p := &Program{meter: meter, open: []branch{{next: -1}}, closed: task.Infinite, exact: t.Costs()}
	for _, d := range append(openings, demands(t)...) {
		if lack := d.lack(t.Start[d.variable]); lack > 0 || slices.Min(d.yields) < 0 {
			p.yields, p.lacking = append(p.yields, d.yields), append(p.lacking, lack)
		}
	}
	for _, cost := range p.exact {
		p.costs, p.dear = append(p.costs, float64(cost)), p.dear+float64(cost)/float64(len(t.Actions))
	}
	meter.Spend(10 * len(p.yields) * len(t.Actions))
	return p
}

// Bound works until the meter has spent limit, and returns a cost that no plan is below. It stops at that of the best plan.
func (p *Program) Bound(best, limit int64) int64 {
	for p.meter.Before(limit) && p.least() < min(best, p.closed) {
		b := p.open[len(p.open)-1]
		p.open = p.open[:len(p.open)-1]
		if b.next < 0 {
			p.solve(b)
			continue
		}
		p.solve(branch{append(slices.Clip(b.taken), b.next), b.banned, b.bound, -1})
		p.solve(branch{b.taken, append(slices.Clip(b.banned), b.next), b.bound, -1})
	}
	return min(p.least(), p.closed, best)
}

func (p *Program) least() int64 {
	if len(p.open) == 0 {
		return task.Infinite
	}
	return p.open[len(p.open)-1].bound
}

// solve raises the bound of a branch, and files it.
func (p *Program) solve(b branch) {
	lacking, paid := slices.Clone(p.lacking), int64(0)
	for _, a := range b.taken {
		paid += p.exact[a]
		for i := range lacking {
			lacking[i] -= p.yields[i][a] + float64(1e-12*math.Abs(p.yields[i][a]))
		}
	}
	yields, costs := p.rows(b.banned, 1e-9) // the margin leaves room for the solver's rounding
	prices, uses := maximise(lacking, yields, costs, p.meter)
	if yields, _ = p.rows(b.banned, 0); admissible(prices, yields, costs) {
		b.bound = max(b.bound, paid+priceOf(lacking, prices))
	}
	for _, a := range b.taken {
		uses[a] = 1
	}
	p.addHint(uses)
	if b.next = p.mostDivided(uses); b.next < 0 {
		p.closed = min(p.closed, b.bound)
		return
	}
	at, _ := slices.BinarySearchFunc(p.open, b.bound-1, func(other branch, bound int64) int { return cmp.Compare(bound, other.bound) })
	p.open = slices.Insert(p.open, at, b)
	p.meter.Hold(64 + 4*(len(b.taken)+len(b.banned)))
}

// rows returns the program in which banned actions yield nothing, and the others a part more. After the actions comes one for each demand, that meets
// it at a price which no plan would pay.
func (p *Program) rows(banned []int32, margin float64) (yields [][]float64, costs []float64) {
	for i, all := range p.yields {
		own := make([]float64, len(all)+len(p.yields))
		for a, yield := range all {
			own[a] = yield + float64(margin*math.Abs(yield))
		}
		for _, a := range banned {
			own[a] = 0
		}
		own[len(all)+i], yields = 1, append(yields, own)
	}
	p.meter.Spend(3 * len(yields) * len(yields[0]))
	return yields, append(slices.Clip(p.costs), slices.Repeat([]float64{maxPrice * (1 + p.dear) * float64(len(p.costs))}, len(yields))...)
}

// mostDivided returns the action whose being taken in part hides the most cost, or -1.
func (p *Program) mostDivided(uses []float64) int32 {
	most, hidden := int32(-1), 0.0
	for a, cost := range p.costs {
		if part := min(uses[a], 1-uses[a]); part > whole && (cost+1)*(1+part) > hidden {
			most, hidden = int32(a), (cost+1)*(1+part)
		}
	}
	return most
}

// addHint keeps the cheapest hints of the solutions that meet every demand.
func (p *Program) addHint(uses []float64) {
	var h hint
	for a, cost := range p.costs {
		switch {
		case cost <= p.dear:
		case uses[a] <= whole:
			h.unused = append(h.unused, int32(a))
		default:
			h.cost += p.exact[a]
		}
	}
	if slices.Max(uses[len(p.costs):]) <= whole && !slices.ContainsFunc(p.hints, func(other hint) bool { return slices.Equal(other.unused, h.unused) }) {
		p.hints = append(p.hints, h)
		slices.SortStableFunc(p.hints, func(a, b hint) int { return cmp.Compare(a.cost, b.cost) })
		p.hints = p.hints[:min(len(p.hints), maxHints)]
	}
}

// Suggest returns actions that a plan cheaper than the best may well do without, and others the next time. It reports
// false if it knows of none, as a nil program does.
func (p *Program) Suggest(best int64) (unused []int32, ok bool) {
	if p == nil {
		return nil, false
	}
	if p.hints = slices.DeleteFunc(p.hints, func(h hint) bool { return h.cost >= best }); len(p.hints) == 0 {
		return nil, false
	}
	p.turn++
	return p.hints[p.turn%len(p.hints)].unused, true
}
