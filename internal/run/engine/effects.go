package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/value"
)

// Action is an action's definition, with its effects sorted by kind.
type Action struct {
	*goap.Instance
	// Adds and Produces list the keys of those effects, in order. Finds lists those of Produces that are outcomes.
	Adds, Produces, Finds []string
}

func newAction(in *goap.Instance) *Action {
	a := &Action{Instance: in}
	for key, effect := range a.Effects {
		switch effect.(type) {
		case goap.Increment:
			a.Adds = append(a.Adds, key)
		case goap.Output:
			a.Produces = append(a.Produces, key)
		case goap.Outcome:
			a.Produces, a.Finds = append(a.Produces, key), append(a.Finds, key)
		}
	}
	slices.Sort(a.Adds)
	slices.Sort(a.Produces)
	slices.Sort(a.Finds)
	return a
}

// Findings returns the part of what an action returned that counts: each value that changes the state or overrides a
// declared effect. Of a copy of the state that it was given, only the [Action.Edits] count, since the rest is merely stale.
func (a *Action) Findings(given, returned goap.State) goap.State {
	returned = a.OwnKeys(given, returned)
	findings := a.changed(given, returned)
	if len(findings) == len(returned) || a.copied(given, returned) {
		return findings
	}
	for key := range a.Effects {
		if value, found := returned[key]; found {
			put((*map[string]any)(&findings), key, value)
		}
	}
	return findings
}

// Edits returns what counts of a state that an action was given, changed and returned.
func (a *Action) Edits(given, returned goap.State) goap.State {
	return a.changed(given, a.OwnKeys(given, returned))
}

// changed returns the changed values, and the outcomes, which are an answer even where they are the same as before.
func (a *Action) changed(given, returned goap.State) goap.State {
	changes := Changed(given, returned)
	for _, key := range a.Finds {
		if value, found := returned[key]; found {
			put((*map[string]any)(&changes), key, value)
		}
	}
	return changes
}

// OwnKeys returns what an instance returned with its items in place of the variables in the keys, as in its effects.
// A key that the state has, or that is already an item's, stays as it is.
func (a *Action) OwnKeys(given, returned goap.State) goap.State {
	if a.Items == nil {
		return returned
	}
	renamed := map[string]string{}
	for key := range returned {
		if _, known := given[key]; !known && !a.ofOwnItem(key) && a.Items.Key(key) != key {
			renamed[key] = a.Items.Key(key)
		}
	}
	if len(renamed) > 0 {
		returned = returned.Clone()
	}
	for key, own := range renamed {
		returned[own] = returned[key]
		delete(returned, key)
	}
	return returned
}

func (a *Action) ofOwnItem(key string) bool {
	for _, item := range a.Items {
		if strings.Contains("."+key+".", "."+item.Key+".") {
			return true
		}
	}
	return false
}

// copied reports whether returned has every key of given, among them one that the action has no reason to report.
func (a *Action) copied(given, returned goap.State) bool {
	bystander := false
	for key := range given {
		if _, kept := returned[key]; !kept {
			return false
		}
		_, declared := a.Effects[key]
		bystander = bystander || !declared
	}
	return bystander
}

// Changes returns what a successful attempt writes: its declared effects, overridden by its output.
// The result must not be changed.
func (a *Action) Changes(state, output goap.State) goap.State {
	if len(a.Adds)+len(a.Produces)+len(output) == 0 {
		return goap.State(a.Effects)
	}
	changes := a.Effects.Changes(state)
	for _, key := range a.Produces {
		changes[key] = state[key] // it returned the value that was already there, unless output says otherwise
	}
	maps.Copy(changes, output)
	return changes
}

// holdsIn reports whether state has every value that the action is declared to set.
func (a *Action) holdsIn(state goap.State) bool {
	for key, effect := range a.Effects {
		if !slices.Contains(a.Adds, key) && !slices.Contains(a.Produces, key) && !goap.Equal(state[key], effect) {
			return false
		}
	}
	return true
}

// Apply changes state as a successful attempt with the given output does.
func (a *Action) Apply(state, output goap.State) {
	for key, value := range a.Changes(state, output) {
		state[key] = value
		if value == nil {
			delete(state, key)
		}
	}
}

// CheckProduced returns an error where an attempt would leave a key without the value that the action promises.
func (a *Action) CheckProduced(state, output goap.State) error {
	for _, key := range a.Finds {
		if err := checkOutcome(key, a.Effects[key].(goap.Outcome), output[key]); err != nil {
			return err
		}
	}
	for _, key := range a.Produces {
		if value, returned := output[key]; value == nil && (returned || state[key] == nil) {
			return fmt.Errorf("no value for %q, which the action is declared to produce", key)
		}
	}
	return nil
}

func checkOutcome(key string, outcome goap.Outcome, found any) error {
	if outcome.Allows(found) {
		return nil
	}
	var allowed []string
	for _, v := range outcome.Values() {
		allowed = append(allowed, value.Of(v).String())
	}
	switch list := strings.Join(allowed, ", "); {
	case found != nil:
		return fmt.Errorf("no outcome %s of %q: its outcomes are %s", clip(value.Of(found).String()), key, list)
	case list != "":
		return fmt.Errorf("no value for %q: its outcomes are %s", key, list)
	}
	return fmt.Errorf("no value for %q, which the action is declared to find out", key)
}
