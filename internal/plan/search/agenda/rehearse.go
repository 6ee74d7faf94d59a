package agenda

// A World is where a plan is rehearsed.
type World interface {
	// Draw returns the action that takes place in a state, when one is tried.
	Draw(action int32, state []int32) int32
	// Rescue returns a plan from a state, within what is left of the budget, or nil. It is asked where means-ends
	// analysis finds none.
	Rescue(state []int32, left []int64) []int32
}

// Study makes a plan the one to rehearse, or to change.
func (s *Search) Study(plan []int32) {
	s.back(0)
	for _, a := range plan {
		s.take(a)
	}
	s.adopt()
}

// Rehearse carries the studied plan out in a world in which steps may come out otherwise. It then finds another way to
// the goal that the step was for, and goes on with the rest. It appends the steps that were taken to out.
func (s *Search) Rehearse(w World, out []int32) (steps []int32, reached bool) {
	s.back(0)
	s.shared = 0
	r := rehearsal{Search: s, world: w, surprises: 1000 + 20*len(s.taken), diverted: map[int32]bool{}}
	reached = r.followPlan() || r.followAgenda() && r.complete()
	return s.plan(out), reached
}

type rehearsal struct {
	*Search
	world World
	// surprises is how many more it takes, before it counts as going round for ever.
	surprises int
	diverted  map[int32]bool // the goals whose intents no longer apply
	tried     []int32
}

// followPlan takes the plan's very steps, and reports whether all came out as assumed.
func (r *rehearsal) followPlan() bool { return r.try(r.taken) }

// followAgenda goes on from the plan's first surprise.
func (r *rehearsal) followAgenda() bool {
	surprise := int32(len(r.steps) - 1)
	for i, it := range r.agenda {
		if r.diverted[it.goal] || i+1 < len(r.agenda) && r.agenda[i+1].from <= surprise {
			continue
		}
		if it.from > surprise {
			mark := len(r.steps)
			if r.carryOut(it); r.live(mark) {
				continue
			}
		}
		r.diverted[it.goal] = true
		for r.surprises > 0 && !r.passes(it.goal) {
			mark := len(r.steps)
			if r.begin(); !r.reach(it.goal) {
				r.back(mark)
				return true
			}
			r.live(mark)
		}
	}
	return r.surprises > 0
}

// complete reaches whatever goals are left.
func (r *rehearsal) complete() bool {
	for r.surprises > 0 && !r.meter.Halted() {
		mark := len(r.steps)
		if !r.finish(1<<62, false, false) {
			r.back(mark)
			plan := r.world.Rescue(r.state, r.left)
			if plan == nil {
				return false
			}
			for _, a := range plan {
				r.take(a)
			}
		}
		if r.live(mark) {
			return true
		}
	}
	return false
}

// live takes the steps from a mark again, by chance, up to the first that comes out otherwise. It reports whether none did.
func (r *rehearsal) live(mark int) bool {
	r.tried = r.tried[:0]
	for _, step := range r.steps[mark:] {
		r.tried = append(r.tried, step.action)
	}
	r.back(mark)
	return r.try(r.tried)
}

func (r *rehearsal) try(actions []int32) bool {
	for _, a := range actions {
		drawn := r.world.Draw(a, r.state)
		if r.take(drawn); drawn != a {
			r.surprises--
			return false
		}
	}
	return true
}
