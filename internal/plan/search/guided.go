package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/landmark"
	"github.com/goapher/goapher/internal/plan/search/novelty"
	"github.com/goapher/goapher/internal/plan/search/relax"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// guides is what the guided searches of one task share.
type guides struct {
	relaxed   *relax.Quick
	landmarks *landmark.Set
}

// guided looks for a good plan, and proves nothing. It is a best-first search that can be paused. Its queues take turns:
// by relaxed plans, by landmarks, each again for the steps that a relaxed plan suggests, and by novelty. An estimate is
// slow, so a queue holds steps under their parents' estimates, and a state is made only when its turn comes.
type guided struct {
	trail
	guides
	guidedConfig
	lengths []int64 // costs, raised so that no step looks free

	queues  [guidedQueues]*openList
	turns   [guidedQueues]int // that each queue has had
	novelty *novelty.Tables
	// nearest holds the least estimates so far.
	nearest [2]int64

	children, plan []int32
	suggested      []bool
}

type guidedConfig struct {
	// lookahead runs ahead along the relaxed plans.
	lookahead bool
	// weight, in quarters, is that of the estimate against the cost so far. 0 ignores that cost.
	weight int64
	// costly has the estimates heed the costs of actions. Otherwise they count steps.
	costly bool
}

const (
	byPlan = iota
	byPlanSuggested
	byLandmarks
	byLandmarksSuggested
	byNovelty
	guidedQueues
)

// itself stands in an item for the step to take from its node, where that node is to be estimated.
const itself = -1

// boost is the number of turns that the queues of suggested steps gain upon progress.
const boost = 1000

func newGuided(c *searchContext, guides guides, config guidedConfig) *guided {
	t := c.task
	g := &guided{
		trail: newTrail(c, guides.landmarks.Words()), guides: guides, guidedConfig: config, lengths: lengthsOf(t, config),
		suggested: make([]bool, len(t.Actions)), nearest: [2]int64{task.Infinite, task.Infinite},
	}
	for i := range g.queues {
		g.queues[i] = newOpenList(c.meter)
	}
	if config.weight == 0 {
		g.novelty = novelty.New(t, c.meter)
	}
	g.landmarks.Start(g.progress(root))
	g.queues[byPlan].push(rank{}, item{root, itself})
	c.meter.Spend(2 * len(t.Actions))
	return g
}

// lengthsOf returns what the relaxed plans take each action to cost.
func lengthsOf(t *task.Task, config guidedConfig) []int64 {
	lengths := t.Costs()
	var mean int64
	for _, cost := range lengths {
		mean += cost / int64(len(lengths))
	}
	for a := range lengths {
		switch {
		case config.weight > 0:
			lengths[a] += 1 + mean/16
		case config.costly, t.Actions[a].Closing: // or every soft goal would be given up
			lengths[a] += 1 + mean
		default:
			lengths[a] = 1 + mean
		}
	}
	return lengths
}

func (g *guided) progress(id int32) []uint64 {
	return g.nodes.extra(g.nodes.at(id))[len(g.task.Budget):]
}

func (g *guided) advance() (more bool) {
	turn := -1
	for i, queue := range g.queues {
		if !queue.empty() && (turn < 0 || g.turns[i] < g.turns[turn]) {
			turn = i
		}
	}
	if turn < 0 {
		return false
	}
	g.turns[turn]++
	_, it := g.queues[turn].pop()
	if it.note == itself {
		g.load(it.node)
		g.expand(it.node)
		return true
	}
	copy(g.packed, g.nodes.state(g.nodes.at(it.node)))
	if id, ok := g.step(it.node, it.note); ok {
		g.expand(id)
	}
	return true
}

// step moves packed and state on from a node, and returns the node for that, if it is new and worth going on from.
func (g *guided) step(parent, a int32) (id int32, ok bool) {
	if id, ok = g.admit(parent, a, func(int32) bool { return g.weight > 0 }); ok {
		g.load(id)
		g.landmarks.Step(g.progress(id), &g.task.Actions[a], g.state)
	}
	return id, ok
}

// expand estimates the node whose state is at hand, and queues its steps.
func (g *guided) expand(id int32) {
	cost := g.nodes.at(id).cost()
	h, left, ok := g.estimate(id)
	if !ok {
		return
	}
	*g.expanded++
	if h < g.nearest[0] || left < g.nearest[1] {
		g.nearest = [2]int64{min(h, g.nearest[0]), min(left, g.nearest[1])}
		g.turns[byPlanSuggested] -= boost
		g.turns[byLandmarksSuggested] -= boost
	}
	width := int64(novelty.NothingNew)
	if g.novelty != nil {
		width = int64(g.novelty.See(int(left), g.state))
	}
	g.children = g.applicable(g.children)
	g.meter.Spend(20 * len(g.children))
	for _, a := range g.plan {
		g.suggested[a] = true
	}
	for _, suggested := range [...]bool{false, true} { // the last in is the first out
		for _, a := range slices.Backward(g.children) {
			if g.suggested[a] == suggested {
				g.queue(item{id, a}, cost+g.task.Actions[a].Cost, h, left, width)
			}
		}
	}
	for _, a := range g.plan {
		g.suggested[a] = false
	}
	if g.lookahead {
		g.lookAhead(id, h)
	}
}

func (g *guided) queue(it item, cost, h, left, width int64) {
	plan, landmarks := weighted(g.weight, cost, h), rank{left, cost}
	if g.weight > 0 {
		if g.suggested[it.note] {
			g.queues[byPlanSuggested].push(plan, it)
		}
		g.queues[byPlan].push(plan, it)
		return
	}
	if !g.costly { // the oldest first
		plan.h, landmarks.h = int64(it.node), int64(it.node)
	}
	g.queues[byPlan].push(plan, it)
	g.queues[byLandmarks].push(landmarks, it)
	if g.suggested[it.note] {
		g.queues[byPlanSuggested].push(plan, it)
		g.queues[byLandmarksSuggested].push(landmarks, it)
	}
	if width < novelty.NothingNew {
		g.queues[byNovelty].push(rank{width<<32 + left, landmarks.h}, it)
	}
}

// estimate returns the length of a relaxed plan and the number of landmarks left, or false if no better plan lies ahead.
func (g *guided) estimate(id int32) (h, left int64, ok bool) {
	bound := g.heuristic.estimate(g.state)
	if g.nodes.at(id).cost()+bound >= g.best.Cost {
		return 0, 0, false
	}
	if g.plan, ok = g.relaxed.Plan(g.state, g.lengths, !g.costly && !g.lookahead, g.plan); !ok {
		return 0, 0, false
	}
	for _, a := range g.plan {
		h += g.lengths[a]
	}
	if g.weight > 0 {
		return max(h, bound), 0, true
	}
	if g.heuristic.balance != nil { // relaxed plans do not see how far a counter has to go
		h += bound
	}
	return h, int64(g.landmarks.Left(g.progress(id), g.state)), true
}
