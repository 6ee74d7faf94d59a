package search

import (
	"github.com/goapher/goapher/internal/plan/search/flow"
	"github.com/goapher/goapher/internal/plan/search/h2"
	"github.com/goapher/goapher/internal/plan/search/pattern"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// Amounts of work, for each unit of a task's size.
const (
	firstTurn       = 100
	firstRefinement = 600
	firstBranching  = 1000
	firstSymmetry   = 500
	firstFactoring  = 700
	rankEffort      = 100
	mutexEffort     = 2000
	// leastSeeking is what it takes to set up the search for plans, and get anywhere.
	leastSeeking = 200
)

// maxLead bounds the ratio of the two searches' turns, since the one that is
// behind may yet win.
const maxLead = 12.0

// portfolio shares the effort for one task among the ways of solving it. Which is
// best cannot be told in advance, so each gets turns of growing length, and the
// search that raises its bound more cheaply gets the longer ones.
type portfolio struct {
	*searchContext
	solver       *solver
	tuning       Tuning
	size         int64
	began, limit int64

	cheap, lmcut     *astar // without LM-cut, and with it; either may be nil
	learner          *pattern.Learner
	credit           int64 // work that the learner may spend
	refinementEffort int64 // the work of its next round
	learningRatio    int64 // the cheap search works this many times as much as it

	seeker        *seeker // nil until needed
	seekingCredit int64
	improved      int64 // when it last found a better plan
	// factoringEffort is that of the next try at factoring, or 0 if there is to be none.
	factoringEffort int64
	symmetryEffort  int64 // likewise
	branchingDebt   int64
	proving         int64 // the work on the proof so far
}

// runPortfolio solves a task with help in proportion to the work already spent, so
// that a small search pays for nothing that it does not need.
func (s *solver) runPortfolio(t *task.Task, best *Result, prices []price, limit int64, factoring verdict) {
	c := &portfolio{
		searchContext: &searchContext{task: t, meter: s.meter, space: newSpace(t), best: best, expanded: &s.expanded},
		solver:        s, tuning: s.tuning, size: int64(t.Size()), began: s.meter.Spent, limit: limit, learningRatio: 1,
	}
	defer c.report()
	turn := firstTurn * c.size
	c.refinementEffort = firstRefinement * c.size
	if factoring == cutShort {
		c.factoringEffort = 8 * firstFactoring * c.size
	}
	if s.tuning.Uses(Symmetry) && len(t.Budget) == 0 && !t.Wide() {
		c.symmetryEffort = firstSymmetry * c.size
	}
	if s.tuning.Uses(Tables) {
		c.cheap = newAstar(c.searchContext, nil)
	}
	if s.tuning.Eager {
		turn = 100
	} else {
		c.run(c.cheap, min(turn, moment/4))
	}
	if !best.Proven() && s.tuning.Uses(Cuts) {
		c.lmcut = newAstar(c.searchContext, newLMCut(t, prices, s.meter))
	}
	c.putOffPreprocessing()
	if best.Proven() {
		return
	}
	c.preprocess()
	for ; !best.Proven() && s.meter.Before(limit); turn += turn / 8 {
		began := s.meter.Spent
		cheap, lmcut := c.shares(turn)
		c.run(c.cheap, cheap)
		c.run(c.lmcut, lmcut)
		c.learn(cheap + lmcut/3)
		c.findSymmetries()
		c.branch(turn)
		c.factorAgain()
		c.proving += s.meter.Spent - began
		c.seek(c.seekingAfter(s.meter.Spent - began))
	}
}

// preprocess sets up the help that takes about linear time.
func (c *portfolio) preprocess() {
	t := c.task
	if c.tuning.Uses(Stubborn) {
		c.stubborn = newStubborn(t, c.meter)
	}
	if c.tuning.Uses(Flows) {
		c.heuristic.balance = flow.New(t, c.meter)
	}
	if c.tuning.Uses(Branching) {
		c.program, c.branchingDebt = flow.NewProgram(t, c.meter), firstBranching*c.size
	}
	var pairs *h2.Pairs
	if c.tuning.Uses(Mutexes) {
		pairs = h2.Find(t, c.meter, c.meter.Spent+min(mutexEffort*c.size, (c.limit-c.meter.Spent)/8))
	}
	if pairs != nil {
		c.tuning.Note(Mutexes)
	}
	if !pairs.Possible(int32(len(t.Actions))) {
		c.best.Bound = task.Infinite
	} else if c.tuning.Uses(Patterns) {
		c.learner = pattern.NewLearner(t, pairs, c.meter)
		c.refineHeuristic([][]int32{t.Start})
	}
	c.restartIfOutdated()
}

func (c *portfolio) run(a *astar, effort int64) {
	if a != nil && !c.best.Proven() {
		a.run(min(c.limit, c.meter.Spent+effort))
	}
}

// shares divides a turn by the work that each search took to reach the highest
// bound that both have.
func (c *portfolio) shares(turn int64) (cheap, lmcut int64) {
	if c.cheap == nil || c.lmcut == nil {
		return turn, turn
	}
	leadAt := func(bound int64) float64 {
		return float64(c.lmcut.workTo(bound)+1) / float64(c.cheap.workTo(bound)+1)
	}
	// The one that is ahead has also shown that the other needs more than it
	// has had for the next step.
	bound := min(c.cheap.bound, c.lmcut.bound)
	lead := leadAt(bound)
	if c.cheap.bound > bound {
		lead = max(lead, leadAt(bound+1))
	} else if c.lmcut.bound > bound {
		lead = min(lead, leadAt(bound+1))
	}
	lead = min(max(2*lead*lead, 1/maxLead), maxLead)
	if c.lmcut.idleCuts > 8 {
		lead = 3 * maxLead
	}
	lmcut = int64(float64(turn) / (1 + lead))
	return turn - lmcut, lmcut
}

// report tells the tuning what has been at work.
func (c *portfolio) report() {
	note := func(technique Technique, used bool) {
		if used {
			c.tuning.Note(technique)
		}
	}
	note(Stubborn, c.stubborn != nil && c.stubborn.pruned > 0)
	note(Stocks, c.stubborn != nil && c.stubborn.pruned > 0 && c.stubborn.stocked)
	note(Patterns, c.heuristic.tables != nil)
	note(Flows, c.heuristic.balance != nil)
	note(Tables, c.cheap != nil && c.cheap.bound >= c.best.Cost)
	note(Cuts, c.lmcut != nil && c.lmcut.bound >= c.best.Cost)
}
