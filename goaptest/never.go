package goaptest

import (
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/text/suggest"
)

// forbidden is a state that an invariant rules out, for particular items.
type forbidden struct {
	title string
	// stated has the items in place of the variables, and meant also leaves nothing implied.
	stated, meant goap.Conditions
}

// spellOut returns the states that an invariant rules out among some lists. Where its keys have variables of
// templates, there is one for each of their items.
func (i Invariant) spellOut(actions []goap.ActionSpec, g *goap.Grounding) []forbidden {
	if !slices.ContainsFunc(actions, func(a goap.ActionSpec) bool { return len(variablesIn(i.Never, a.ForEach)) > 0 }) {
		return []forbidden{{i.title(), i.Never, g.Conditions(i.Never)}}
	}
	var all []goap.Variable
	for _, a := range actions {
		all = append(all, variablesIn(i.Never, a.ForEach)...)
	}
	var states []forbidden
	for _, variables := range combinations(all) {
		template := goap.ActionSpec{Name: "never", ForEach: variables, Preconditions: i.Never}
		for _, items := range itemsOf(actions, g, variables) {
			if in, err := template.Instance(items); err == nil {
				meant := g.Conditions(in.Preconditions)
				stated := maps.Clone(in.Preconditions)
				maps.DeleteFunc(stated, func(key string, _ any) bool { return i.Never[key] == nil && slices.Contains(g.Lists, key) })
				states = append(states, forbidden{i.title(), stated, meant})
			}
		}
	}
	return states
}

// variablesIn returns those of the variables that a key of the conditions has.
func variablesIn(conditions goap.Conditions, variables []goap.Variable) []goap.Variable {
	return slices.DeleteFunc(slices.Clone(variables), func(v goap.Variable) bool {
		return !slices.ContainsFunc(keysOf(conditions), func(key string) bool {
			return keypath.Substitute(key, func(part string) (string, bool) { return "", part == v.Name }) != key
		})
	})
}

// keysOf returns the keys that conditions test, and those that they refer to.
func keysOf(conditions goap.Conditions) []string {
	keys := slices.Sorted(maps.Keys(conditions))
	for _, key := range keys {
		if p, ok := conditions[key].(goap.Predicate); ok {
			keys = append(keys, p.Keys()...)
		}
	}
	return keys
}

// combinations returns each way to give every name one list. Templates may use one name for different lists.
func combinations(variables []goap.Variable) [][]goap.Variable {
	if len(variables) == 0 {
		return [][]goap.Variable{nil}
	}
	named := func(v goap.Variable) bool { return v.Name == variables[0].Name }
	var all [][]goap.Variable
	for _, rest := range combinations(slices.DeleteFunc(slices.Clone(variables), named)) {
		for i, v := range variables {
			if named(v) && slices.Index(variables, v) == i {
				all = append(all, append([]goap.Variable{v}, rest...))
			}
		}
	}
	return all
}

// itemsOf returns every combination of the variables' items.
func itemsOf(actions []goap.ActionSpec, g *goap.Grounding, variables []goap.Variable) []goap.Items {
	templates := map[string][]goap.Variable{}
	for _, a := range actions {
		templates[a.Name] = a.ForEach
	}
	all := []goap.Items{{}}
	for _, v := range variables {
		var longer []goap.Items
		seen := map[string]bool{}
		for i := range g.Actions {
			item := g.Actions[i].Items[v.Name]
			if seen[item.Key] || !slices.Contains(templates[g.Actions[i].Template], v) {
				continue
			}
			seen[item.Key] = true
			for _, items := range all {
				items = maps.Clone(items)
				items[v.Name] = item
				longer = append(longer, items)
			}
		}
		all = longer
	}
	return all
}

// checkKeys returns an error for the first key of an invariant that no state, effect or item has, and that so never
// changes. A key need only exist for one item.
func (i Invariant) checkKeys(s Scenario, names *sim.Names) error {
	known := s.State.Clone()
	for _, action := range s.Actions {
		maps.Copy(known, action.Effects)
		for _, key := range sim.FormKeys(action.Approval.Inputs) {
			known[key] = true
		}
	}
	for _, g := range names.Groundings() {
		for j := range g.Actions {
			maps.Copy(known, g.Actions[j].Effects)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(i.Never)) {
		if _, found := known[key]; !found && !ofSomeItem(key, s.Actions, names, known) {
			return suggest.Unknown("key", key, slices.Collect(maps.Keys(known)))
		}
	}
	return nil
}

// ofSomeItem reports whether a key stands for one that is known, or for a field, of at least one item.
func ofSomeItem(key string, actions []goap.ActionSpec, names *sim.Names, known goap.State) bool {
	for _, g := range names.Groundings() {
		for _, state := range (Invariant{Never: goap.Conditions{key: true}}).spellOut(actions, g) {
			fields := g.Fields(state.meant)
			for own := range state.meant {
				if _, found := known[own]; (found || fields[own] != nil) && !slices.Contains(g.Lists, own) {
					return true
				}
			}
		}
	}
	return false
}
