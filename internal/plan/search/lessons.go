package search

import "github.com/goapher/goapher/internal/plan/search/task"

const (
	// worthwhile is the part by which a lesson should raise the estimates.
	worthwhile    = 0.01
	longestLesson = 1 << 29
)

// learn credits the learner for work done in search, and lets it improve the
// guide once it has saved enough for a lesson.
func (c *campaign) learn(searched int64) {
	if c.credit += searched / c.thrift; c.credit < c.lesson && !c.tuning.Eager || c.best.Proven() {
		return
	}
	var samples [][]int32
	for _, a := range []*astar{c.quick, c.careful} {
		if a != nil {
			samples = append(samples, a.recent.newestFirst()...)
		}
	}
	c.teach(append(samples, c.task.Start))
	c.refresh()
}

// refresh starts the quick search again if the guide alone now knows more than
// it does: all that it has opened would have to be estimated anew.
func (c *campaign) refresh() {
	if old := c.quick; old != nil && c.guide.estimate(c.task.Start) > old.bound {
		c.meter.Bytes -= old.bytes
		c.quick = newAstar(c.expedition, nil)
	}
}

// teach improves the guide for the samples. Each lesson is longer than the last,
// and they come more rarely while they bring little.
func (c *campaign) teach(samples [][]int32) {
	before, effort := c.meter.Spent, min(c.lesson, (c.limit-c.meter.Spent)/4)
	useful := false
	for i := 0; i < len(samples) && c.guide.balance != nil && c.meter.Spent < before+effort/2; i += 4 {
		useful = c.guide.balance.Learn(samples[i]) || useful
	}
	if c.learner != nil && c.teachPatterns(samples, effort) || useful {
		c.thrift = max(c.thrift/2, 1)
	} else {
		c.thrift = min(2*c.thrift, 16)
	}
	c.credit, c.lesson = c.lesson-(c.meter.Spent-before), min(2*c.lesson, longestLesson)
}

func (c *campaign) teachPatterns(samples [][]int32, effort int64) (useful bool) {
	before := c.meter.Spent
	if c.learner.Grow(samples, effort/2); c.learner.Hopeless {
		c.best.Bound = task.Infinite
		return true
	}
	tables, gain := c.learner.Share(samples, min(effort/2, c.meter.Spent-before), c.limit)
	if tables != nil {
		c.guide.tables = tables
	}
	return gain >= worthwhile
}
