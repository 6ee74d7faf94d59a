package agenda

import (
	"slices"
)

// An intent is what a step is for.
type intent struct {
	test   int32 // that it makes pass
	action int32 // that did so, and is tried first
	goal   int32 // that it serves, through the steps that follow from it
	was    int32 // the value that the test's variable had
	from   int32 // the first step after that of the intent before
}

// grain says which steps are left out of an agenda, to be found anew.
type grain int

const (
	everyStep grain = iota
	// withoutMoves leaves out the steps that need nothing but what they change, and serve no goal on that variable.
	withoutMoves
	// withoutMeans also leaves out those that only bring about what a later step needs and does not change.
	withoutMeans
	grains
)

// current is the plan that is being changed.
type current struct {
	taken  []int32
	price  int64
	grain  grain
	agenda []intent
	// shared is how many of its first steps the walk has too.
	shared int
	wanted []want
}

// A want is the next need of a variable, where a plan is read backwards.
type want struct {
	test, goal int32
	// means says that the step which meets it is left out.
	means bool
}

// adopt makes the walk, which has reached the goal, the current plan.
func (s *Search) adopt() {
	s.taken, s.price, s.shared = s.plan(s.taken[:0]), s.cost, len(s.steps)
	for v, goal := range s.goalOf {
		s.wanted[v] = want{test: goal, goal: goal}
	}
	s.agenda = s.agenda[:0]
	for i := len(s.steps) - 1; i >= 0; i-- {
		a := s.steps[i].action
		purpose, was := s.purposeOf(i)
		if purpose.test == none {
			continue
		}
		if !purpose.means {
			s.agenda = append(s.agenda, intent{purpose.test, a, purpose.goal, was, int32(i + 1)})
		}
		for _, n := range s.actions[a].needs {
			s.wanted[n.variable] = want{n.test, purpose.goal, s.grain == withoutMeans && (purpose.means || !n.changed)}
		}
	}
	slices.Reverse(s.agenda)
	from := int32(0)
	for i := range s.agenda {
		s.agenda[i].from, from = from, s.agenda[i].from
	}
	s.meter.Spend(len(s.goalOf) + 25*len(s.steps))
}

// purposeOf returns the want that a step is most for, and forgets all that it meets. That is one which is no means, on a
// variable of the goal, and else on the variable that the fewest actions change.
func (s *Search) purposeOf(step int) (purpose want, was int32) {
	purpose.test = none
	prevails, least := s.actions[s.steps[step].action].prevails, int32(1<<30)
	for _, c := range s.changes(step) {
		w, rank := s.wanted[c.variable], min(s.writers[c.variable], 1<<27)
		if w.test == none {
			continue
		}
		if s.task.Vars[c.variable].Counter == nil { // to which several steps may add
			s.wanted[c.variable].test = none
		} else if s.gap(s.task.Tests[w.test], c.was) == 0 {
			continue
		}
		if s.goalOf[c.variable] == none {
			rank += 1 << 27
			w.means = w.means || s.grain >= withoutMoves && !prevails
		}
		if w.means {
			rank += 1 << 28
		}
		if rank < least {
			purpose, was, least = w, c.was, rank
		}
	}
	return purpose, was
}

// seek brings the walk to a place in the current plan.
func (s *Search) seek(steps int) {
	s.back(min(steps, s.shared))
	for _, a := range s.taken[len(s.steps):steps] {
		s.take(a)
	}
	s.shared = steps
}

// carryOut makes an intent's test pass, or changes nothing. It keeps to the same action if that lacks only what it does
// not change, such as a van at the door.
func (s *Search) carryOut(it intent) {
	if s.passes(it.test) {
		return
	}
	s.begin()
	mark, same := len(s.steps), s.bias[it.action] < never
	for _, n := range s.actions[it.action].needs {
		same = same && (!n.changed || s.meets(n))
	}
	if same {
		if _, done := s.perform(it.action, it.test); done {
			return
		}
	}
	if !s.reach(it.test) {
		s.back(mark)
	}
}
