package search

import "github.com/goapher/goapher/internal/plan/search/task"

// This file decides when the portfolio leaves the proof to look for plans.

// moment is the work for which a caller would not mind having no plan yet.
const moment = 1 << 22

// hopeless is the work, for each unit of a task's size, after which a plan is no longer likely to be found by looking.
const hopeless = 50_000

// putOffPreprocessing is for a task so large that preprocessing would keep its caller waiting. It may be easy all the
// same, and if not, a plan comes before a proof.
func (c *portfolio) putOffPreprocessing() {
	cost := mutexEffort * c.size
	if cost < moment || cost < 4*moment && !c.solver.anytime || c.tuning.Eager {
		return
	}
	end := c.meter.Spent + min(cost, (c.limit-c.meter.Spent)/2)
	if c.solver.anytime {
		c.seek(leastSeeking * c.size)
	}
	for nearest := task.Infinite; c.lmcut != nil && !c.best.Proven() && c.meter.Before(end); nearest = c.lmcut.nearest {
		if c.run(c.lmcut, firstTurn*c.size); c.lmcut.nearest >= nearest { // it no longer heads straight for the goal
			break
		}
	}
	c.run(c.cheap, firstTurn*c.size)
	for c.solver.anytime && !c.best.Found() && !c.best.Proven() && c.tuning.Uses(Greedy) && c.meter.Before(end) {
		c.seek(leastSeeking * c.size)
		c.run(c.cheap, firstTurn*c.size/4)
	}
}

// seek credits effort to the search for plans, and runs it once that is worth while.
func (c *portfolio) seek(effort int64) {
	c.seekingCredit += effort
	if !c.tuning.Uses(Greedy) || c.best.Proven() || c.seekingCredit < leastSeeking*c.size && !c.tuning.Eager {
		return
	}
	if c.seeker == nil {
		c.seeker = c.solver.newSeeker(c.searchContext)
	}
	began := c.meter.Spent
	if c.seeker.seek(min(c.limit, began+c.seekingCredit)) {
		c.tuning.Note(Greedy)
		c.improved = c.meter.Spent
	}
	c.seekingCredit = min(c.seekingCredit-(c.meter.Spent-began), 0)
}

// seekingAfter returns the effort for plans that follows so much for the proof.
func (c *portfolio) seekingAfter(proving int64) int64 {
	switch spent := c.meter.Spent - c.began; {
	case c.tuning.Eager:
		return proving / 4
	case !c.solver.anytime, spent < moment: // a plan then merely prunes the search for the proof
		return proving / 32
	case !c.best.Found() && spent > hopeless*c.size: // there may be none, which only the proof can tell
		return proving / 2
	case !c.best.Found():
		return 6 * proving
	case spent < (c.limit-c.began)/8: // most proofs that come at all come soon
		return proving / 2
	case c.meter.Spent-c.improved < spent/2:
		return 4 * proving
	case c.best.Bound < c.best.Cost/4*3:
		return 2 * proving
	}
	return proving / 3
}
