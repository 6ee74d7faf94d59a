package fault

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
)

// split returns the profiles of the actions themselves, and those of each sub-goal's, by step and under their own names.
func (m Model) split(actions []goap.ActionSpec) (own Model, below map[string]Model) {
	own, below = maps.Clone(m), map[string]Model{}
	for _, a := range actions {
		if a.Subgoal == nil {
			continue
		}
		declared := map[string]bool{}
		for _, inner := range a.Subgoal.Actions() {
			declared[inner.Name] = true
		}
		below[a.Name] = Model{}
		for name, p := range m {
			rest, under := strings.CutPrefix(name, a.Name+"/")
			if _, deeper := keypath.Template(rest, declared); under && (deeper || declared[rest] || len(a.ForEach) == 0) {
				below[a.Name][rest] = p
				delete(own, name)
			}
		}
	}
	return own, below
}

// resolveBelow adds the profiles of each sub-goal's actions to a resolved model. A sub-goal has its own groups.
func (m Model) resolveBelow(actions []goap.ActionSpec, below map[string]Model) (errs []error) {
	for _, a := range slices.DeleteFunc(slices.Clone(actions), func(a goap.ActionSpec) bool { return len(below[a.Name]) == 0 }) {
		resolved, err := below[a.Name].Resolve(a.Subgoal.Actions())
		if err != nil {
			errs = append(errs, fmt.Errorf("in the sub-goal of %s: %v", a.Name, err)) //nolint:errorlint // Its indexes are not the parent's.
		}
		for name, p := range resolved {
			m[a.Name+"/"+name] = p
		}
	}
	return errs
}
