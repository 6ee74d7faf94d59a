package agenda

import "slices"

// The pursuit of one intent gives up after so many steps have been chosen, or have come to nothing.
const (
	maxChoices  = 4000
	maxSetbacks = 12
	// maxTries is how many steps are tried from one value.
	maxTries = 4
)

// A pursuit makes tests pass by means-ends analysis. It moves a test's variable ever nearer to passing, and first makes
// each step's other needs hold in the same way.
type pursuit struct {
	walk
	// bias is added to each action's length where steps are compared. It breaks ties, and may ban an action.
	bias []float64
	// pursued marks the tests for whose sake needs are being met. To need one of them would be to go round in circles.
	pursued           []bool
	choices, setbacks int
}

// An option is a step toward a test, with the estimated length of the whole way through it.
type option struct {
	action int32
	length float64
}

// A setback is a step that could not be taken, and the variable that could not be moved for it, or none. The next choice
// leaves out both, since many steps differ only in what did not matter.
type setback struct{ action, stuck int32 }

// begin renews the patience of the pursuit.
func (p *pursuit) begin() { p.choices, p.setbacks = maxChoices, maxSetbacks }

// reach makes a test pass, or reports false. The caller then takes its steps back.
func (p *pursuit) reach(test int32) bool {
	for !p.passes(test) {
		if !p.advance(test) {
			return false
		}
	}
	return true
}

// advance takes a test's variable one step nearer to passing, or changes nothing and reports false.
func (p *pursuit) advance(test int32) bool {
	if p.pursued[test] {
		return false
	}
	var room [maxTries]setback
	for tried := room[:0]; len(tried) < maxTries && p.choices > 0 && p.setbacks > 0 && (p.choices%8 > 0 || !p.meter.Halted()); p.setbacks-- {
		p.choices--
		best := p.choose(test, tried)
		if best.action == none {
			return false
		}
		stuck, done := p.perform(best.action, test)
		if done {
			return true
		}
		tried = append(tried, setback{best.action, stuck})
	}
	return false
}

// perform makes an action's needs hold and takes it, for the sake of a test. Or it changes nothing, and names the
// variable of a need that it could not meet.
func (p *pursuit) perform(a, test int32) (stuck int32, done bool) {
	mark, needs := len(p.steps), p.actions[a].needs
	p.pursued[test] = true
	stuck, ready := p.secure(needs)
	p.pursued[test] = false
	p.meter.Spend(6 + 3*len(needs))
	if !ready || !p.affords(&p.task.Actions[a]) {
		p.back(mark)
		return stuck, false
	}
	p.take(a)
	return none, true
}

// secure makes all the needs hold at once. Meeting one may undo another, so it goes over them a few times.
func (p *pursuit) secure(needs []need) (stuck int32, ready bool) {
	const rounds = 4
	for range rounds {
		stuck = none
		for _, n := range needs {
			if p.meets(n) {
				continue
			}
			if stuck = n.variable; !p.reach(n.test) {
				return stuck, false
			}
		}
		if stuck == none {
			return none, true
		}
	}
	return stuck, false
}

// repeats reports whether an action would meet with one of the setbacks.
func (p *pursuit) repeats(a int32, setbacks []setback) bool {
	return slices.ContainsFunc(setbacks, func(s setback) bool {
		return s.action == a || slices.ContainsFunc(p.actions[a].needs, func(n need) bool { return n.variable == s.stuck && !p.meets(n) })
	})
}

// choose returns the best step toward a test that is not among those tried. Its action is none if there is none.
func (p *pursuit) choose(id int32, tried []setback) option {
	test, best := p.task.Tests[id], option{none, never}
	value, wariness := p.state[test.Var], float64(p.unit*float64(len(tried)*len(tried))/4)
	consider := func(a int32, rest float64) {
		if length := p.estimate(a, test.Var, rest, wariness, best.length); length < best.length && !p.repeats(a, tried) {
			best = option{a, length}
		}
	}
	if !p.tabulated(id) {
		p.chooseByGap(id, consider)
		return best
	}
	now, table := p.distance(id, value), p.distances[id]
	for _, edges := range [...][]edge{p.edges[p.first[test.Var]+value], p.fromAny(test.Var)} {
		p.meter.Spend(8 + 2*len(edges))
		for _, e := range edges {
			if table[e.value] < now {
				consider(e.action, table[e.value])
			}
		}
	}
	return best
}

func (p *pursuit) chooseByGap(id int32, consider func(a int32, rest float64)) {
	test := p.task.Tests[id]
	value := p.state[test.Var]
	gap := p.gap(test, value)
	p.meter.Spend(20 * len(p.fromAny(test.Var)))
	for _, e := range p.fromAny(test.Var) {
		if left := p.gap(test, p.after(e.action, test.Var, value)); left < gap {
			consider(e.action, float64(p.actions[e.action].length*(left/(gap-left))))
		}
	}
}

// estimate returns the length of a way for variable v through an action, given the rest of that way. It counts the
// action's needs, with wariness for each that is not met, and what it does to other goals. It may stop at a limit.
func (p *pursuit) estimate(i, v int32, rest, wariness, limit float64) float64 {
	a := &p.actions[i]
	length := rest + a.length + p.bias[i]
	p.meter.Spend(3 + 3*len(a.needs))
	for _, e := range a.stakes {
		goal := p.goalOf[e.Var]
		if after := p.distance(goal, e.Val); after == never {
			return never
		} else if e.Var != v {
			change := after - p.distance(goal, p.state[e.Var])
			length += max(change, change/2, -a.length/2)
		}
	}
	for _, n := range a.needs {
		if length >= limit {
			return never
		}
		if distance := p.distance(n.test, p.state[n.variable]); distance > 0 {
			if length += distance + wariness; p.pursued[n.test] {
				return never
			}
		}
	}
	if !p.affords(&p.task.Actions[i]) {
		return never
	}
	return length
}

// detour returns how much longer than the shortest way of its variable alone the best way to a test now looks.
func (p *pursuit) detour(test int32) float64 {
	best := p.choose(test, nil)
	if best.action == none {
		return never
	}
	return best.length - p.distance(test, p.state[p.task.Tests[test].Var])
}
