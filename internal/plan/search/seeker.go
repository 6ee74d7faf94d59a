package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/agenda"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// A seeker looks for a plan, and then for ever better ones, beside the search for a proof. No one method suits every
// task, so they take turns, and one that has lately found something gets longer ones.
type seeker struct {
	solver *solver
	proof  *searchContext
	// own is the context of its searches. The IDs of its task's actions are their indexes, and so are those in its plan.
	own     searchContext
	methods []*method
	spent   int64

	agenda *agenda.Search
	guides guides
}

// A method is a way to look for plans.
type method struct {
	// run looks until the meter has spent limit, or sooner. It reports false if it has nothing more to try.
	run func(limit int64) (more bool)
	// first and better are its shares of the work while there is no plan, and once there is one. 0 leaves it out.
	first, better float64
	// luck multiplies its share, and used is its work over those.
	luck, used float64
}

// The luck of a method doubles with each better plan, and wanes with each turn that brings none.
const minLuck, maxLuck, waning = 0.5, 8, 0.75

func (s *solver) newSeeker(proof *searchContext) *seeker {
	t := *proof.task
	t.Actions = slices.Clone(t.Actions)
	for a := range t.Actions {
		t.Actions[a].ID = int32(a)
	}
	k := &seeker{solver: s, proof: proof, own: *proof}
	k.own.task, k.own.best = &t, &Result{Cost: task.Infinite}
	k.methods = k.newMethods()
	for _, m := range k.methods {
		m.luck = 1
	}
	return k
}

// seek works until the meter has spent limit, and reports whether it has found a better plan.
func (k *seeker) seek(limit int64) (improved bool) {
	k.catchUp()
	meter, own, size := k.own.meter, k.own.best, int64(k.own.task.Size())
	known := own.Cost
	for !k.proof.best.Proven() && meter.Before(limit) {
		m, share := k.next()
		if m == nil {
			break
		}
		began, before, turn := meter.Spent, *own, max(20*size, k.spent/8)
		if !m.run(min(limit, began+turn)) {
			m.first, m.better = 0, 0
		}
		m.luck = max(m.luck*waning, minLuck)
		if own.Cost < before.Cost {
			m.luck = min(m.luck/waning*2, maxLuck)
			k.solver.trim(k.own.task, own)
			k.proof.best.offer(k.proof.task, own.Plan)
		}
		k.spent, m.used = k.spent+meter.Spent-began, m.used+float64(max(meter.Spent-began, turn/4))/share
		if own.Found() && !before.Found() {
			for _, m := range k.methods {
				m.used, m.luck = 0, 1
			}
		}
	}
	return own.Cost < known
}

// catchUp takes over what the proof has found out. A plan with actions that its task lacks is only a cost to beat.
func (k *seeker) catchUp() {
	k.own.heuristic = k.proof.heuristic
	best, own := k.proof.best, k.own.best
	if own.Bound = best.Bound; best.Cost >= own.Cost {
		return
	}
	indexOf := map[int32]int32{}
	for a := range k.proof.task.Actions {
		indexOf[k.proof.task.Actions[a].ID] = int32(a)
	}
	own.Cost, own.Plan = best.Cost, nil
	for _, id := range best.Plan {
		a, known := indexOf[id]
		if own.Plan = append(own.Plan, a); !known {
			own.Plan = nil
			return
		}
	}
}

// next returns the method whose turn it is with its share, or nil.
func (k *seeker) next() (next *method, share float64) {
	for _, m := range k.methods {
		its := m.first
		if len(k.own.best.Plan) > 0 {
			its = m.better
		}
		if its > 0 && (next == nil || m.used < next.used) {
			next, share = m, its*m.luck
		}
	}
	return next, share
}
