package diagnose

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/value"
)

// Checks that are quadratic are given this many steps.
const warningEffort = 5_000_000

// Lint calls warn for each likely mistake or weak spot that it can find without a search.
func Lint(r *compile.Request, warn func(action, message string)) {
	p := problem{r.NewProblem(nil, nil)}
	t := p.Task
	reached, usable := t.Reach()
	_, relevant := t.Relevant(slices.Repeat([]bool{true}, len(t.Actions)))
	l := linter{problem: p, warn: warn, reached: reached, hinted: make([]bool, len(t.Tests)), effort: warningEffort}

	for range r.State.Keys() {
		l.stateKeys++
	}
	l.conditions("", "the goal can never be reached: it needs ", t.Goal)
	var essential []bool
	if p.goalIn(reached) {
		essential = p.essential(usable, relevant)
	}
	for i := range p.Actions {
		name := p.Actions[i].Name
		l.conditions(name, "can never run: it needs ", p.Actions[i].Needs)
		switch {
		case usable[i] && !relevant[i] && len(r.Goal) > 0:
			l.warn(name, "never matters: neither the goal nor any action on the way to it needs its effects")
		case usable[i] && essential != nil && essential[i]:
			l.warn(name, "has no alternative: if it keeps failing, the goal cannot be reached")
		}
	}
}

type linter struct {
	problem
	reached, hinted []bool // by test
	stateKeys       int
	effort          int // left for hints
	warn            func(action, message string)
}

// conditions warns of the first test that can never pass, and of typos in any.
func (l *linter) conditions(action, never string, tests []int32) {
	if i := slices.IndexFunc(tests, func(test int32) bool { return !l.reached[test] }); i >= 0 {
		l.warn(action, never+l.describe(tests[i])+", which never holds")
	}
	for _, test := range tests {
		k := l.Tests[test].Key
		key, effort := l.Key(k), 0
		switch {
		case l.hinted[test] || l.effort < 0:
			continue
		case l.Start[k].Kind == value.KindAbsent && !key.Written():
			effort = len(l.Keys) + l.stateKeys
		case l.reached[test]:
			continue
		}
		l.hinted[test], l.effort = true, l.effort-effort-len(key.Values)
		for _, hint := range l.hints(test) {
			l.warn(action, hint)
		}
	}
}

// essential finds actions without which a reachable goal is out of reach.
func (p problem) essential(usable, relevant []bool) []bool {
	t := p.Task
	essential := make([]bool, len(t.Actions))
	if len(t.Actions)*t.Size() <= warningEffort {
		for i := range t.Actions {
			if a := &t.Actions[i]; usable[i] && relevant[i] {
				cost := a.Cost
				a.Cost = task.Infinite
				reached, _ := t.Reach()
				a.Cost, essential[i] = cost, !p.goalIn(reached)
			}
		}
		return essential
	}

	// Too large to try them all: follow the tests that all achievers of a needed
	// test need in turn.
	achievers, seen := t.Achievers(), make([]bool, len(t.Tests))
	for needed := slices.Clone(t.Goal); len(needed) > 0; needed = needed[1:] {
		id := needed[0]
		if test := t.Tests[id]; seen[id] || test.Passes(t.Start[test.Var]) || t.Assumed(id) {
			continue
		}
		seen[id] = true
		ways := slices.DeleteFunc(slices.Clone(achievers.At(id)), func(a int32) bool { return !usable[a] })
		if essential[ways[0]] {
			continue
		}
		essential[ways[0]] = len(ways) == 1
		for _, test := range t.Actions[ways[0]].Needs {
			if !slices.ContainsFunc(ways[1:], func(a int32) bool { return !slices.Contains(t.Actions[a].Needs, test) }) {
				needed = append(needed, test)
			}
		}
	}
	return essential
}
