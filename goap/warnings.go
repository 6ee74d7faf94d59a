package goap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/diagnose"
	"github.com/goapher/goapher/internal/text/phrase"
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

// Warnings looks, without searching, for costs on some actions and none on
// others; for actions that can never run from state, or never help towards goal;
// for steps that have no alternative; and for misspelt keys and values of the
// wrong type. It takes time close to linear in the size of the actions.
func (p *Planner) Warnings(state State, goal Conditions) []Warning {
	if p.open != nil {
		return p.openWarnings(state, goal)
	}
	if err := goal.Validate(); err != nil {
		return []Warning{{Message: "goal: " + err.Error()}}
	}
	var free []string
	for i := range p.domain.Actions {
		if a := &p.domain.Actions[i]; a.Cost == 0 && !a.Dynamic {
			free = append(free, a.Name)
		}
	}
	warnings := mixedCosts(free, len(p.domain.Actions))
	p.lint(state, goal, func(action, message string) { warnings = append(warnings, Warning{action, message}) })
	return warnings
}

// mixedCosts warns of the free actions, unless all are.
func mixedCosts(free []string, all int) []Warning {
	if len(free) == 0 || len(free) == all {
		return nil
	}
	return []Warning{{Message: "some actions have a cost, but " + phrase.List(free) +
		phrase.Agree(free, " has none, so it counts as free", " have none, so they count as free")}}
}

// freeActions names the declared actions that have no cost, for any item. PerItem is trusted until there is an item to try.
func freeActions(actions []ActionSpec, variants []variant) []string {
	priced := map[string]bool{}
	for _, v := range variants {
		if name := cmp.Or(v.Template, v.Name); !v.unlisted {
			priced[name] = priced[name] || v.cost > 0 || v.CostKey != ""
		}
	}
	var free []string
	for i := range actions {
		a := &actions[i]
		hasCost, tried := priced[a.Name]
		if !tried {
			hasCost = a.Cost > 0 || a.CostKey != "" || a.PerItem != nil
		}
		if !hasCost && a.CostFunc == nil {
			free = append(free, a.Name)
		}
	}
	slices.Sort(free)
	return free
}

// lint takes a valid goal.
func (p *Planner) lint(state State, goal Conditions, warn func(action, message string)) {
	compiled, _ := subgoals(goal.Resolve(state).withoutReferences())
	diagnose.Lint(&compile.Request{Domain: p.domain, State: initialState(state), Goal: compiled, Weights: p.domain.Declared}, warn)
}

// openWarnings gives an action a warning of some kind only if each of its instances has one, whatever its outcome.
func (p *Planner) openWarnings(state State, goal Conditions) []Warning {
	r, err := p.close(state, goal, PlanOptions{})
	if err != nil {
		return []Warning{{Message: err.Error()}}
	}
	declared, variants := map[string]string{}, map[string]int{}
	for _, v := range r.planner.variants {
		declared[v.Name] = cmp.Or(v.Template, v.Name)
		if !v.unlisted {
			variants[declared[v.Name]]++
		}
	}
	kind := func(w Warning) Warning {
		w.Message, _, _ = strings.Cut(w.Message, ":")
		return w
	}
	warnings := mixedCosts(freeActions(p.open, r.planner.variants), len(p.open))
	counts := map[Warning]int{}
	r.planner.lint(r.state, r.goal, func(action, message string) {
		w := Warning{declared[action], message}
		if counts[kind(w)]++; counts[kind(w)] == 1 {
			warnings = append(warnings, w)
		}
	})
	waiting := slices.ContainsFunc(r.planner.variants, func(v variant) bool { return v.unlisted })
	return slices.DeleteFunc(warnings, func(w Warning) bool {
		return w.Action != "" && (counts[kind(w)] < variants[w.Action] || waiting && strings.HasPrefix(w.Message, "never matters"))
	})
}
