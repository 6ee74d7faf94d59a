package scheduling

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// Fit looks for starts with which the jobs end by a deadline, under the precedences and the groups that run one job at a
// time. Since it ignores the other limits, its starts may not do; but if it has finished and found none, no schedule fits.
//
// It is branch and bound on the order of pairs, with constraint propagation by edge finding.
func (p *Problem) Fit(deadline int64, meter *work.Meter, limit int64) (starts []int64, finished bool) {
	if p.LowerBound() > deadline {
		return nil, true
	}
	d := disjunctive{Problem: p, deadline: deadline, meter: meter, limit: limit, machines: make([][]int, len(p.Groups))}
	for i, job := range p.Jobs {
		for _, j := range job.After {
			d.arcs = append(d.arcs, arc{j, i})
		}
		if p.onMachine(i) && job.Duration > 0 {
			d.machines[job.Group] = append(d.machines[job.Group], i)
		}
	}
	heads, tails := p.chains((*Job).duration)
	starts = d.branch(heads, tails)
	return starts, starts != nil || meter.Before(limit)
}

type arc struct{ first, second int }

// disjunctive is one search. Of each job it knows the least time before its start, its head, and after its end, its tail.
type disjunctive struct {
	*Problem
	deadline int64
	meter    *work.Meter
	limit    int64
	machines [][]int
	arcs     []arc
	changed  bool

	raised, completions []int64 // buffers
}

func (d *disjunctive) branch(heads, tails []int64) []int64 {
	if !d.propagate(heads, tails) {
		return nil
	}
	choice, found := d.tightestOverlap(heads, tails)
	if !found {
		return heads
	}
	d.meter.Hold(16 * len(heads))
	defer d.meter.Hold(-16 * len(heads))
	for _, a := range []arc{choice, {choice.second, choice.first}} {
		d.arcs = append(d.arcs, a)
		starts := d.branch(slices.Clone(heads), slices.Clone(tails))
		d.arcs = d.arcs[:len(d.arcs)-1]
		if starts != nil {
			return starts
		}
	}
	return nil
}

// slack is the time to spare if one job comes before another.
func (d *disjunctive) slack(heads, tails []int64, first, second int) int64 {
	return d.deadline - heads[first] - d.Jobs[first].Duration - d.Jobs[second].Duration - tails[second]
}

// tightestOverlap returns, of the pairs that would overlap on a machine, the one with the least slack in its better order.
func (d *disjunctive) tightestOverlap(heads, tails []int64) (choice arc, found bool) {
	least := Horizon
	for _, jobs := range d.machines {
		for k, i := range jobs {
			for _, j := range jobs[:k] {
				if heads[i]+d.Jobs[i].Duration <= heads[j] || heads[j]+d.Jobs[j].Duration <= heads[i] {
					continue
				}
				a, slack := arc{i, j}, d.slack(heads, tails, i, j)
				if other := d.slack(heads, tails, j, i); other > slack {
					a, slack = arc{j, i}, other
				}
				if slack < least {
					choice, least, found = a, slack, true
				}
			}
		}
	}
	return choice, found
}

// propagate raises heads and tails until nothing more follows. It reports false if a job no longer fits, or effort has run out.
func (d *disjunctive) propagate(heads, tails []int64) bool {
	for d.changed = true; d.changed; {
		d.changed = false
		d.meter.Spend(4 * (len(d.arcs) + len(heads)))
		for _, a := range d.arcs {
			d.raise(&heads[a.second], heads[a.first]+d.Jobs[a.first].Duration)
		}
		for _, a := range slices.Backward(d.arcs) {
			d.raise(&tails[a.first], tails[a.second]+d.Jobs[a.second].Duration)
		}
		for i := range heads {
			if heads[i]+d.Jobs[i].Duration+tails[i] > d.deadline {
				return false
			}
		}
		for _, jobs := range d.machines {
			d.meter.Spend(12 * len(jobs) * len(jobs))
			if !d.meter.Before(d.limit) || !d.findEdges(jobs, heads, tails) || !d.findEdges(jobs, tails, heads) {
				return false
			}
		}
	}
	return true
}

func (d *disjunctive) raise(t *int64, to int64) {
	if to = min(to, d.deadline+1); to > *t {
		*t, d.changed = to, true
	}
}

// findEdges raises the head of each job of a machine that must come after another, or after a whole set of others.
// With heads and tails exchanged, it raises the tails. It reports false if some set cannot fit.
func (d *disjunctive) findEdges(jobs []int, heads, tails []int64) bool {
	slices.SortFunc(jobs, func(a, b int) int { return cmp.Or(cmp.Compare(heads[a], heads[b]), a-b) })
	d.raised = append(d.raised[:0], make([]int64, len(jobs))...)
	d.completions = append(d.completions[:0], d.raised...)
	for _, last := range jobs { // the set is of the jobs that are due no later than this one
		due := d.deadline - tails[last]
		var load, completion int64
		for k, i := range slices.Backward(jobs) {
			if tails[i] >= tails[last] {
				load += d.Jobs[i].Duration
				completion = max(completion, heads[i]+load)
			}
			d.completions[k] = completion
		}
		if completion > due {
			return false
		}
		var earlier int64 // the completion of the sets that begin before the job
		for k, i := range jobs {
			duration := d.Jobs[i].Duration
			if i != last && d.slack(heads, tails, i, last) < 0 {
				d.raised[k] = max(d.raised[k], heads[last]+d.Jobs[last].Duration)
			}
			switch {
			case tails[i] >= tails[last]:
				earlier, load = max(earlier, heads[i]+load), load-duration
			case earlier > 0 && earlier+duration > due:
				d.raised[k] = max(d.raised[k], completion)
			case heads[i]+load+duration > due:
				d.raised[k] = max(d.raised[k], d.completions[k])
			}
		}
	}
	for k, i := range jobs {
		d.raise(&heads[i], d.raised[k])
	}
	return true
}
