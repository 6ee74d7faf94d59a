package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/markov"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Odds says what the choice of an action leaves to chance, and what it costs then. A task has one for each of its
// actions but the closing ones, which come last.
type Odds struct {
	// Gamble numbers the choice. The actions of one that can run in a state are its outcomes there.
	Gamble int32
	// Kind is the same for the gambles that differ only in their items.
	Kind   int32
	Chance float64
	// Weight is what is minimised, and Cost what is reported.
	Weight, Cost float64
}

// A Gambling is a linked task in which some steps have outcomes by chance. Its actions' IDs are their indexes.
type Gambling struct {
	Task *task.Task
	Odds []Odds
	// Penalties has the weight of each soft goal that has closing actions.
	Penalties []float64
	Meter     *work.Meter
}

// Risks reports whether any action that may help has an outcome by chance.
func (g *Gambling) Risks() bool {
	_, usable := g.Task.Reach()
	_, helps := g.Task.Relevant(usable)
	for a, odds := range g.Odds {
		if helps[a] && odds.Chance < 1 {
			return true
		}
	}
	return false
}

// Within returns the task with one more budget, of which each action uses what the function says.
func (g *Gambling) Within(limit int64, uses func(action int32) int64) *Gambling {
	out, t := *g, *g.Task
	t.Actions, t.Budget, out.Task = slices.Clone(t.Actions), append(slices.Clip(t.Budget), limit), &t
	for a := range t.Actions {
		t.Actions[a].Uses = append(slices.Clip(t.Actions[a].Uses), 0)
		if a < len(g.Odds) {
			t.Actions[a].Uses[len(g.Task.Budget)] = uses(int32(a))
		}
	}
	return &out
}

// chanceError is how far from 1 the chances of a gamble may add up to.
const chanceError = 1e-4

// A Forecast is what comes of a plan on average, if it is made anew after each outcome that it did not assume.
type Forecast struct{ Success, Weight, Cost float64 }

// A Policy is the best choice in every state that can be reached.
type Policy struct {
	Forecast
	// Plan is the likeliest way to the goal. It is nil if Success is 0.
	Plan     []int32
	States   int
	solution *markov.Solution
	gambling *Gambling
}

// start is the first state of a process after the goal.
const start = markov.Goal + 1

// Policy lists the states, and returns the best policy. It returns nil if that takes more work than is allowed for either.
func (g *Gambling) Policy(listing, solving int64) *Policy {
	held := g.Meter.Bytes
	e := g.newExplorer()
	if !e.explore(g.Meter.Spent + listing) {
		g.Meter.Bytes = held
		return nil
	}
	// An action past the odds stands for ending in the state of that node, at the price of its soft goals.
	weight := func(a int32) float64 {
		if int(a) < len(g.Odds) {
			return g.Odds[a].Weight
		}
		return e.penalties[int(a)-len(g.Odds)]
	}
	s := e.process.Solve(weight, g.Meter, g.Meter.Spent+solving)
	if g.Meter.Bytes = held; s == nil {
		return nil
	}
	cost, ok := s.Expect(start, func(a int32) float64 {
		if int(a) < len(g.Odds) {
			return g.Odds[a].Cost
		}
		return 0
	})
	if !ok {
		return nil
	}
	p := &Policy{Forecast: Forecast{s.Success[start], s.Cost[start], cost}, States: int(e.nodes.count), solution: s, gambling: g}
	if p.Success > 0 {
		p.Plan = s.Likeliest(start)
		p.Plan = p.Plan[:len(p.Plan)-1]
	}
	return p
}

// An explorer lists the states of a task breadth first. What has been used of the budget is part of a state.
type explorer struct {
	*Gambling
	space     *space
	nodes     *store
	process   *markov.Process
	penalties []float64
	// matters marks the gambles that may help, and goal is that of the task without its soft goals.
	matters  map[int32]bool
	goal     []int32
	state    []int32
	next     []uint64
	outcomes []markov.Outcome
}

func (g *Gambling) newExplorer() *explorer {
	t := *g.Task
	e := &explorer{Gambling: g, process: markov.New(), matters: map[int32]bool{}, state: make([]int32, len(t.Vars))}
	_, usable := t.Reach()
	tests, helps := t.Relevant(usable)
	tested := make([]bool, len(t.Vars))
	for test, relevant := range tests {
		tested[t.Tests[test].Var] = tested[t.Tests[test].Var] || relevant
	}
	t.Actions = slices.Clone(t.Actions)
	for a, odds := range g.Odds {
		e.matters[odds.Gamble] = e.matters[odds.Gamble] || helps[a]
		if idle := func(e task.Effect) bool { return !tested[e.Var] }; slices.ContainsFunc(t.Actions[a].Effects, idle) {
			t.Actions[a].Effects = slices.DeleteFunc(slices.Clone(t.Actions[a].Effects), idle)
		}
	}
	e.goal = t.Goal[:len(t.Goal)-len(g.Penalties)]
	e.space = newSpace(&t)
	e.nodes, e.next = newStore(e.space.words+len(t.Budget), 0, g.Meter), make([]uint64, e.space.words+len(t.Budget))
	g.Meter.Spend(30 * t.Size())
	return e
}

func (e *explorer) explore(limit int64) (complete bool) {
	e.space.pack(e.Task.Start, e.next)
	e.nodes.intern(e.next)
	packed := make([]uint64, len(e.next))
	var actions []int32
	for id := int32(0); id < e.nodes.count; id++ { //nolint:intrange // The store grows.
		if !e.Meter.Before(limit) {
			return false
		}
		copy(packed, e.nodes.state(e.nodes.at(id)))
		e.space.unpack(packed, e.state)
		e.process.AddState()
		if e.Task.Holds(e.goal, e.state) && e.addEnding() == 0 {
			continue
		}
		var tried int
		actions, tried = e.space.applicable(packed, e.state, actions)
		e.Meter.Spend(4*tried + 2*len(e.state))
		actions = slices.DeleteFunc(actions, func(a int32) bool {
			return int(a) >= len(e.Odds) || e.Task.Actions[a].Cost >= task.Infinite || !e.matters[e.Odds[a].Gamble]
		})
		if id == 0 && e.leastStates(actions)*stateEffort > float64(limit-e.Meter.Spent) {
			return false
		}
		slices.SortFunc(actions, func(a, b int32) int {
			return cmp.Or(cmp.Compare(e.Odds[a].Gamble, e.Odds[b].Gamble), cmp.Compare(a, b))
		})
		for from, to := 0, 0; from < len(actions); from = to {
			for to < len(actions) && e.Odds[actions[to]].Gamble == e.Odds[actions[from]].Gamble {
				to++
			}
			e.addChoice(actions[from:to], packed)
		}
	}
	return true
}

// stateEffort is the least work of listing a state.
const stateEffort = 80

// leastStates estimates from below how many states there are, given the actions that can run in the one at hand. Those
// that change it and touch nothing in common lead to another for each subset of them.
func (e *explorer) leastStates(actions []int32) float64 {
	t, states := e.space.task, 1.0
	read, written, left := make([]bool, len(t.Vars)), make([]bool, len(t.Vars)), slices.Clone(t.Budget)
	for _, i := range actions {
		a := &t.Actions[i]
		apart := e.Odds[i].Chance > 0 &&
			slices.ContainsFunc(a.Effects, func(f task.Effect) bool { return f.After(e.state[f.Var]) != e.state[f.Var] }) &&
			!slices.ContainsFunc(a.Effects, func(f task.Effect) bool { return read[f.Var] || written[f.Var] }) &&
			!slices.ContainsFunc(a.Needs, func(test int32) bool { return written[t.Tests[test].Var] })
		for r := range left {
			apart = apart && a.Uses[r] <= left[r]
		}
		if !apart {
			continue
		}
		for r := range left {
			left[r] -= a.Uses[r]
		}
		for _, f := range a.Effects {
			written[f.Var] = true
		}
		for _, test := range a.Needs {
			read[t.Tests[test].Var] = true
		}
		states *= 2
	}
	return states
}

// addEnding adds the choice to end in the state at hand, and returns what its soft goals then cost.
func (e *explorer) addEnding() (penalty float64) {
	for i, weight := range e.Penalties { // of its two actions, the first is free where the goal holds, and the other pays
		if !e.Task.Holds(e.Task.Actions[len(e.Odds)+2*i].Needs, e.state) {
			penalty += weight
		}
	}
	e.process.AddChoice(markov.Outcome{To: markov.Goal, Chance: 1, Action: int32(len(e.Odds) + len(e.penalties))})
	e.penalties = append(e.penalties, penalty)
	return penalty
}

// addChoice adds a gamble, unless the budget or a capacity rules one of its outcomes out.
func (e *explorer) addChoice(actions []int32, packed []uint64) {
	var sum float64
	for _, a := range actions {
		sum += e.Odds[a].Chance
		for r, limit := range e.Task.Budget {
			if int64(packed[e.space.words+r])+e.Task.Actions[a].Uses[r] > limit {
				return
			}
		}
	}
	if math.Abs(sum-1) > chanceError {
		return
	}
	e.outcomes = e.outcomes[:0]
	for _, a := range actions {
		if e.Odds[a].Chance == 0 {
			continue
		}
		e.space.apply(a, packed, e.next)
		for r := range e.Task.Budget {
			e.next[e.space.words+r] += uint64(e.Task.Actions[a].Uses[r])
		}
		id, _ := e.nodes.intern(e.next)
		e.outcomes = append(e.outcomes, markov.Outcome{To: start + id, Chance: e.Odds[a].Chance / sum, Action: a})
	}
	e.process.AddChoice(e.outcomes...)
	e.Meter.Spend(len(actions) * (stateEffort + 4*len(e.next)))
	e.Meter.Hold(40 * len(actions))
}
