package search

import "github.com/goapher/goapher/internal/plan/search/task"

const (
	// minGain is the part by which a refinement should raise the estimates.
	minGain       = 0.01
	maxRefinement = 1 << 29
)

// learn credits the learner for work done in search, and lets it improve the
// heuristic once it has saved enough for a refinement.
func (c *portfolio) learn(searched int64) {
	c.credit += searched / c.learningRatio
	if c.credit < c.refinementEffort && !c.tuning.Eager || c.best.Proven() {
		return
	}
	var samples [][]int32
	for _, a := range []*astar{c.cheap, c.lmcut} {
		if a != nil {
			samples = append(samples, a.recent.newestFirst()...)
		}
	}
	c.refineHeuristic(append(samples, c.task.Start))
	c.restartIfOutdated()
}

// restartIfOutdated starts the cheap search again if the heuristic alone now knows more than
// it does: all that it has opened would have to be estimated anew.
func (c *portfolio) restartIfOutdated() {
	if old := c.cheap; old != nil && c.heuristic.estimate(c.task.Start) > old.bound {
		c.meter.Bytes -= old.bytes
		c.cheap = newAstar(c.searchContext, nil)
	}
}

// refineHeuristic improves the heuristic for the samples. Each refinement is longer than the last,
// and they come more rarely while they bring little.
func (c *portfolio) refineHeuristic(samples [][]int32) {
	before, effort := c.meter.Spent, min(c.refinementEffort, (c.limit-c.meter.Spent)/4)
	useful := false
	for i := 0; i < len(samples) && c.heuristic.balance != nil && c.meter.Spent < before+effort/2; i += 4 {
		useful = c.heuristic.balance.Learn(samples[i]) || useful
	}
	if c.learner != nil && c.refinePatterns(samples, effort) || useful {
		c.learningRatio = max(c.learningRatio/2, 1)
	} else {
		c.learningRatio = min(2*c.learningRatio, 16)
	}
	c.credit, c.refinementEffort = c.refinementEffort-(c.meter.Spent-before), min(2*c.refinementEffort, maxRefinement)
}

func (c *portfolio) refinePatterns(samples [][]int32, effort int64) (useful bool) {
	before := c.meter.Spent
	c.learner.Grow(samples, effort/2)
	if c.learner.Unsolvable {
		c.best.Bound = task.Infinite
		return true
	}
	tables, gain := c.learner.Share(samples, min(effort/2, c.meter.Spent-before), c.limit)
	if tables != nil {
		c.heuristic.tables = tables
	}
	return gain >= minGain
}

// branch works on the bound of the integer program, the longer while that is ahead of the searches. One step of it may
// take many turns, which it then owes.
func (c *portfolio) branch(turn int64) {
	if c.program == nil || c.best.Proven() {
		return
	}
	if c.program.Bound(c.best.Cost, 0) < c.best.Bound {
		turn /= 16
	}
	if c.branchingDebt -= 2 * turn; c.branchingDebt >= 0 && !c.tuning.Eager {
		return
	}
	began := c.meter.Spent
	if bound := c.program.Bound(c.best.Cost, min(c.limit, began+1+max(-c.branchingDebt, 0))); bound > c.best.Bound {
		c.best.Bound = bound
		c.tuning.Note(Branching)
	}
	c.branchingDebt = max(c.branchingDebt+c.meter.Spent-began, 0)
}

// factorAgain gives factoring more effort, once the other searches have had several times that.
func (c *portfolio) factorAgain() {
	if c.factoringEffort == 0 || c.meter.Spent-c.began < 8*c.factoringEffort || c.best.Proven() {
		return
	}
	if c.solver.factor(c.task, c.best, c.limit, c.factoringEffort) != cutShort {
		c.factoringEffort = 0
	}
	c.factoringEffort *= 4
}
