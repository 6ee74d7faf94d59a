package goap

import (
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// Warning is a likely mistake, or a weak spot, in a set of valid actions.
type Warning struct {
	// Action is the name of the action concerned, or empty for the goal and for
	// the actions as a whole.
	Action  string `json:"action,omitempty"`
	Message string `json:"message"`
}

// String returns the warning on one line.
func (w Warning) String() string {
	if w.Action == "" {
		return w.Message
	}
	return fmt.Sprintf("action %q: %s", w.Action, w.Message)
}

// Checks that are quadratic are given this many steps.
const warningEffort = 5_000_000

// Warnings looks, without searching, for costs on some actions and none on
// others; for actions that can never run from state, or never help towards goal;
// for steps that have no alternative; and for misspelt keys and values of the
// wrong type. It takes time close to linear in the size of the actions.
func (p *Planner) Warnings(state State, goal Conditions) []Warning {
	r := request{Planner: p, state: state, weights: p.weights}
	var err error
	if r.goal, err = wishes(goal); err != nil {
		return []Warning{{Message: "goal: " + err.Error()}}
	}
	problem := r.newProblem(nil, nil)
	t := problem.task
	reached, usable := t.Reach()
	_, relevant := t.Relevant(slices.Repeat([]bool{true}, len(t.Actions)))
	a := audit{problem: problem, reached: reached, hinted: make([]bool, len(t.Tests)), effort: warningEffort}

	a.mixedCosts()
	a.conditions("", "the goal can never be reached: it needs ", t.Goal)
	var essential []bool
	if problem.goalIn(reached) {
		essential = problem.essential(usable, relevant)
	}
	for i := range p.actions {
		name := p.actions[i].name
		a.conditions(name, "can never run: it needs ", p.actions[i].needs)
		switch {
		case !usable[i]:
		case !relevant[i] && len(goal) > 0:
			a.warn(name, "never matters: neither the goal nor any action on the way to it needs its effects")
		case essential != nil && essential[i]:
			a.warn(name, "has no alternative: if it keeps failing, the goal cannot be reached")
		}
	}
	return a.warnings
}

type audit struct {
	*problem
	reached, hinted []bool // by test
	effort          int    // left for hints
	warnings        []Warning
}

func (a *audit) warn(action, message string) {
	a.warnings = append(a.warnings, Warning{action, message})
}

func (a *audit) mixedCosts() {
	var free []string
	for i := range a.actions {
		if action := &a.actions[i]; action.cost == 0 && action.costFunc == nil {
			free = append(free, action.name)
		}
	}
	if len(free) > 0 && len(free) < len(a.actions) {
		a.warn("", "some actions have a cost, but "+listed(free, "and")+
			verb(free, " has none, so it counts as free", " have none, so they count as free"))
	}
}

// conditions warns of the first test that can never pass, and of slips in any.
func (a *audit) conditions(action, never string, tests []int32) {
	if i := slices.IndexFunc(tests, func(test int32) bool { return !a.reached[test] }); i >= 0 {
		a.warn(action, never+a.describe(tests[i])+", which never holds")
	}
	for _, test := range tests {
		k := a.tests[test].key
		key, effort := a.key(k), 0
		switch {
		case a.hinted[test] || a.effort < 0:
			continue
		case a.start[k].kind == kindAbsent && !key.written():
			effort = len(a.keys) + len(a.state)
		case a.reached[test]:
			continue
		}
		a.hinted[test], a.effort = true, a.effort-effort-len(key.values)
		for _, hint := range a.hints(test) {
			a.warn(action, hint)
		}
	}
}

// essential finds actions without which a reachable goal is out of reach.
func (p *problem) essential(usable, relevant []bool) []bool {
	t := p.task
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

	// Too large to try them all: follow the tests that all givers of a needed
	// test need in turn.
	givers, seen := t.Givers(), make([]bool, len(t.Tests))
	for needed := slices.Clone(t.Goal); len(needed) > 0; needed = needed[1:] {
		id := needed[0]
		if test := t.Tests[id]; seen[id] || test.Passes(t.Start[test.Var]) {
			continue
		}
		seen[id] = true
		ways := slices.DeleteFunc(slices.Clone(givers.At(id)), func(a int32) bool { return !usable[a] })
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
