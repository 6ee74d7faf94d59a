package search

import (
	"github.com/goapher/goapher/internal/plan/search/flow"
	"github.com/goapher/goapher/internal/plan/search/h2"
	"github.com/goapher/goapher/internal/plan/search/pattern"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// Amounts of work, for each unit of a task's size.
const (
	firstTurn   = 100
	firstLesson = 600
	rankEffort  = 100
	mutexEffort = 2000
	firstForay  = 40_000
)

// maxLead bounds the ratio of the two searches' turns, since the one that is
// behind may yet win.
const maxLead = 12.0

// campaign shares the effort for one task among the ways of solving it. Which is
// best cannot be told in advance, so each gets turns of growing length, and the
// search that raises its bound more cheaply gets the longer ones.
type campaign struct {
	*expedition
	tuning Tuning
	limit  int64

	quick, careful *astar // without LM-cut, and with it; either may be nil
	learner        *pattern.Learner
	credit         int64 // work that the learner may spend
	lesson         int64 // the work of its next round
	thrift         int64 // the quick search works this many times as much as it
}

// escalate solves a task with help in proportion to the work already spent, so
// that a small search pays for nothing that it does not need.
func (s *solver) escalate(t *task.Task, best *Result, prices []price, limit int64) {
	c := &campaign{
		expedition: &expedition{task: t, meter: s.meter, space: newSpace(t), best: best, expanded: &s.expanded},
		tuning:     s.tuning, limit: limit, thrift: 1,
	}
	defer c.report()
	size := int64(t.Size())
	turn := firstTurn * size
	c.lesson = firstLesson * size
	if s.tuning.Uses(Tables) {
		c.quick = newAstar(c.expedition, nil)
	}
	if s.tuning.Eager {
		turn = 100
	} else if c.run(c.quick, turn); best.Proven() {
		return
	}
	if c.equip(size); best.Proven() {
		return
	}
	if s.tuning.Uses(Cuts) {
		c.careful = newAstar(c.expedition, newCutter(t, prices, s.meter))
	}

	forays := c.forays(size, s.hurried)
	for ; !best.Proven() && s.meter.Before(limit); turn += turn / 8 {
		quick, careful := c.shares(turn)
		c.run(c.quick, quick)
		c.run(c.careful, careful)
		c.learn(quick + careful/3)
		if len(forays) > 0 && s.meter.Spent > forays[0].after && !best.Proven() {
			s.tuning.Note(Greedy)
			c.findPlans(s.meter.Spent + min(forays[0].effort, (limit-s.meter.Spent)/8*7))
			forays = forays[1:]
		}
	}
}

// equip sets up the help that takes about linear time.
func (c *campaign) equip(size int64) {
	t := c.task
	if c.tuning.Uses(Stubborn) {
		c.stubborn = newStubborn(t, c.meter)
	}
	if c.tuning.Uses(Flows) {
		c.guide.balance = flow.New(t, c.meter)
	}
	var pairs *h2.Pairs
	if c.tuning.Uses(Mutexes) {
		pairs = h2.Find(t, c.meter, c.meter.Spent+min(mutexEffort*size, (c.limit-c.meter.Spent)/8))
	}
	if pairs != nil {
		c.tuning.Note(Mutexes)
	}
	if !pairs.Possible(int32(len(t.Actions))) {
		c.best.Bound = task.Infinite
	} else if c.tuning.Uses(Patterns) {
		c.learner = pattern.NewLearner(t, pairs, c.meter)
		c.teach([][]int32{t.Start})
	}
	c.refresh()
}

func (c *campaign) run(a *astar, effort int64) {
	if a != nil && !c.best.Proven() {
		a.run(min(c.limit, c.meter.Spent+effort))
	}
}

// shares divides a turn by the work that each search took to reach the highest
// bound that both have.
func (c *campaign) shares(turn int64) (quick, careful int64) {
	if c.quick == nil || c.careful == nil {
		return turn, turn
	}
	leadAt := func(bound int64) float64 {
		return float64(c.careful.workTo(bound)+1) / float64(c.quick.workTo(bound)+1)
	}
	// The one that is ahead has also shown that the other needs more than it
	// has had for the next step.
	bound := min(c.quick.bound, c.careful.bound)
	lead := leadAt(bound)
	if c.quick.bound > bound {
		lead = max(lead, leadAt(bound+1))
	} else if c.careful.bound > bound {
		lead = min(lead, leadAt(bound+1))
	}
	lead = min(max(2*lead*lead, 1/maxLead), maxLead)
	if c.careful.idleCuts > 8 {
		lead = 3 * maxLead
	}
	careful = int64(float64(turn) / (1 + lead))
	return turn - careful, careful
}

// report tells the tuning what has been at work.
func (c *campaign) report() {
	note := func(technique Technique, used bool) {
		if used {
			c.tuning.Note(technique)
		}
	}
	note(Stubborn, c.stubborn != nil && c.stubborn.pruned > 0)
	note(Stocks, c.stubborn != nil && c.stubborn.pruned > 0 && c.stubborn.stocked)
	note(Patterns, c.guide.tables != nil)
	note(Flows, c.guide.balance != nil)
	note(Tables, c.quick != nil && c.quick.bound >= c.best.Cost)
	note(Cuts, c.careful != nil && c.careful.bound >= c.best.Cost)
}
