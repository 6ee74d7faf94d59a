package sim

import (
	"hash/maphash"
	"maps"
	"reflect"
	"slices"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/internal/run/engine"
)

// plans remembers the planner's answers. Thousands of runs of one domain ask the same few questions, and the planner
// always gives the same answer to each.
type plans struct {
	seed    maphash.Seed
	answers map[uint64][]remembered
	// size counts the keys of the remembered states and the steps of their plans, roughly.
	size int
}

type remembered struct {
	question engine.FindPlan
	answer   engine.Input
}

// maxRemembered bounds [plans.size], and so the memory, to some tens of megabytes.
const maxRemembered = 1 << 18

// recall returns the answer to a question. It calls find for one that it does not know.
func (p *plans) recall(q engine.FindPlan, find func() engine.Input) engine.Input {
	if p.answers == nil || p.size > maxRemembered {
		*p = plans{seed: maphash.MakeSeed(), answers: map[uint64][]remembered{}}
	}
	hash := p.hash(q)
	known, repeated := p.answers[hash]
	if !repeated {
		// Only a question that comes again is kept. A long rollback asks a new one, with its whole state, after each undo.
		p.answers[hash], p.size = nil, p.size+1
		return find()
	}
	for _, r := range known {
		if same(r.question, q) {
			return r.answer
		}
	}
	r := remembered{engine.Detach(q).(engine.FindPlan), find()}
	r.question.Goals = slices.Clone(q.Goals)
	for i, goal := range q.Goals {
		r.question.Goals[i].Budget = maps.Clone(goal.Budget)
	}
	p.answers[hash], p.size = append(known, r), p.size+len(q.State)+len(q.Exclude)+16
	if found, ok := r.answer.(engine.PlanAnswer); ok {
		p.size += len(found.Plan.Steps)
	}
	return r.answer
}

// hash does not depend on the order of the keys.
func (p *plans) hash(q engine.FindPlan) (sum uint64) {
	sum = maphash.Comparable(p.seed, q.Within)
	for key, value := range q.State {
		h := maphash.String(p.seed, key)
		switch value.(type) {
		case bool, int, float64, string:
			h *= maphash.Comparable(p.seed, value) | 1
		}
		sum += h
	}
	for _, action := range q.Exclude {
		sum += ^maphash.String(p.seed, action)
	}
	for resource, limit := range q.SoftBudget {
		sum += ^maphash.String(p.seed, resource) * (maphash.Comparable(p.seed, limit) | 1)
	}
	for _, goal := range q.Goals {
		for resource, left := range goal.Budget {
			sum += maphash.String(p.seed, resource) * (maphash.Comparable(p.seed, left) | 1)
		}
	}
	return sum
}

func same(a, b engine.FindPlan) bool {
	return a.Within == b.Within && maps.Equal(a.SoftBudget, b.SoftBudget) && slices.Equal(a.Exclude, b.Exclude) &&
		slices.EqualFunc(a.Goals, b.Goals, sameGoal) &&
		maps.EqualFunc(a.State, b.State, func(a, b any) bool { return !engine.Differs(a, b) })
}

// sameGoal compares what a plan depends on. Goals from one definition share their conditions, which makes that quick.
func sameGoal(a, b goals.GoalSpec) bool {
	return a.Name == b.Name && a.Value == b.Value && maps.Equal(a.Budget, b.Budget) &&
		reflect.DeepEqual(a.Conditions, b.Conditions) && (len(a.Soft)+len(b.Soft) == 0 || reflect.DeepEqual(a.Soft, b.Soft))
}
