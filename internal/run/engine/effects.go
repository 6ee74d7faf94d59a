package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
)

// Action is an action's definition, with its effects sorted by kind.
type Action struct {
	goap.ActionSpec
	// Adds and Produces list the keys of those effects, in order.
	Adds, Produces []string
}

func newAction(spec goap.ActionSpec) *Action {
	a := &Action{ActionSpec: spec}
	a.Preconditions, a.Effects, a.Uses = maps.Clone(spec.Preconditions), maps.Clone(spec.Effects), maps.Clone(spec.Uses)
	for key, effect := range a.Effects {
		switch effect.(type) {
		case goap.Increment:
			a.Adds = append(a.Adds, key)
		case goap.Output:
			a.Produces = append(a.Produces, key)
		}
	}
	slices.Sort(a.Adds)
	slices.Sort(a.Produces)
	return a
}

// Findings returns the part of what an action returned that counts: each value that changes the state or overrides a
// declared effect. Of a copy of the state that it was given, only the changes count, since the rest is merely stale.
func (a *Action) Findings(given, returned goap.State) goap.State {
	findings := Changed(given, returned)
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
	for _, key := range a.Produces {
		if value, returned := output[key]; value == nil && (returned || state[key] == nil) {
			return fmt.Errorf("no value for %q, which the action is declared to produce", key)
		}
	}
	return nil
}
