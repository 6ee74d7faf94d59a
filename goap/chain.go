package goap

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// unreachable explains a goal that cannot be met even if nothing is ever undone,
// or returns nil if it can.
func (p *problem) unreachable() *NoPlanError {
	reached, _ := p.task.Reach()
	if p.goalIn(reached) {
		return nil
	}
	t := tracer{problem: p, reached: reached, givers: p.task.Givers()}
	if len(p.excluded) > 0 {
		if all, usable := p.unbanned().Reach(); p.goalIn(all) {
			t.usable = usable
		} else {
			t.reached = all
		}
	}
	return t.explain()
}

func (p *problem) goalIn(reached []bool) bool {
	return !slices.ContainsFunc(p.task.Goal, func(test int32) bool { return !reached[test] })
}

// unbanned returns the task with every action allowed, at a cost of 1.
func (p *problem) unbanned() *task.Task {
	return p.task.Priced(slices.Repeat([]int64{1}, len(p.task.Actions)))
}

// tracer follows unreached tests back from the goal.
type tracer struct {
	*problem
	reached []bool
	givers  task.Index
	usable  []bool // if the blacklist is to blame: what can run without it
}

// hop is a test, and the action that needs it in order to give an earlier hop.
type hop struct {
	test, action int32
	from         int
}

const theGoal = -1

// explain searches breadth first, so the chain is the shortest.
func (t *tracer) explain() *NoPlanError {
	var hops []hop
	seen := slices.Clone(t.reached)
	need := func(tests []int32, action int32, from int) {
		for _, test := range tests {
			if !seen[test] {
				seen[test], hops = true, append(hops, hop{test, action, from})
			}
		}
	}
	need(t.task.Goal, theGoal, -1)
	for i := 0; i < len(hops); i++ { //nolint:intrange // The list grows.
		givers := t.giversOf(hops[i].test)
		if e := t.obstacle(hops, i, givers); e != nil {
			return e
		}
		for _, a := range givers {
			need(t.task.Actions[a].Needs, a, i)
		}
	}
	return t.circle(hops[0])
}

func (t *tracer) giversOf(test int32) []int32 {
	if t.usable == nil {
		return t.givers.At(test)
	}
	return slices.DeleteFunc(slices.Clone(t.givers.At(test)), func(a int32) bool { return !t.usable[a] })
}

// obstacle returns the explanation that ends at hops[i], if one does.
func (t *tracer) obstacle(hops []hop, i int, givers []int32) *NoPlanError {
	test := hops[i].test
	if len(givers) == 0 {
		e := &NoPlanError{Cause: CauseMissing, Chain: t.chain(hops, i), Hints: t.hints(test)}
		last := &e.Chain[len(e.Chain)-1]
		if c := t.counters[t.tests[test].key]; c != nil {
			e.Cause = CauseNumeric
			*last += ", which it never reaches" + c.limits()
		} else {
			*last += ", which nothing gives"
		}
		return e
	}
	var banned []string
	for _, a := range givers {
		if t.usable != nil && t.task.Actions[a].Cost >= task.Infinite {
			banned = append(banned, t.actions[a].name)
		}
	}
	if banned == nil {
		return nil
	}
	return &NoPlanError{Cause: CauseExcluded, Chain: append(t.chain(hops, i),
		t.givenBy(givers), listed(banned, "and")+verb(banned, " is", " are")+" blacklisted")}
}

// circle explains tests that all wait for each other.
func (t *tracer) circle(first hop) *NoPlanError {
	hops, seen := []hop{first}, map[string]bool{} // by text, since the goal has tests of its own
	for last := first; !seen[t.describe(last.test)]; hops = append(hops, last) {
		seen[t.describe(last.test)] = true
		a := t.givers.At(last.test)[0]
		needs := t.task.Actions[a].Needs
		last = hop{needs[slices.IndexFunc(needs, func(test int32) bool { return !t.reached[test] })], a, len(hops) - 1}
	}
	chain := t.chain(hops, len(hops)-1)
	chain[len(chain)-1] += ", which closes a circle"
	return &NoPlanError{Cause: CauseMissing, Chain: chain}
}

func (t *tracer) chain(hops []hop, i int) []string {
	var chain []string
	for h := hops[i]; ; h = hops[h.from] {
		chain = append(chain, t.needs(h.action, h.test))
		if h.action == theGoal {
			slices.Reverse(chain)
			return chain
		}
		chain = append(chain, t.givenBy(t.giversOf(hops[h.from].test)))
	}
}

func (p *problem) needs(action int32, tests ...int32) string {
	who := "the goal"
	if action != theGoal {
		who = p.actions[action].name
	}
	conditions := make([]string, len(tests))
	for i, test := range tests {
		conditions[i] = p.describe(test)
	}
	return who + " needs " + listed(conditions, "and")
}

func (p *problem) describe(test int32) string {
	return p.tests[test].describe(p.names[p.tests[test].key])
}

func (p *problem) givenBy(givers []int32) string {
	names := p.namesOf(givers)
	return "only " + listed(names, "and") + verb(names, " gives it", " give it")
}

func (p *Planner) namesOf(actions []int32) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = p.actions[a].name
	}
	return names
}
