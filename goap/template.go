package goap

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/internal/plan/keypath"
)

// openActions checks what only shows among the open actions as a whole.
func (v *validator) openActions(actions []ActionSpec) {
	lists, templates, added := listsOf(actions), map[string]string{}, map[string]bool{}
	for i := range actions {
		a := &actions[i]
		if len(a.ForEach) > 0 {
			templates[a.Name] = a.Name
		}
		for key, effect := range a.Effects {
			if _, ok := effect.(Increment); ok {
				added[a.pattern(key)] = true
			}
		}
	}
	for i := range actions {
		a := &actions[i]
		v.begin(i, a)
		v.variables(a)
		if template, found := keypath.Template(a.Name, templates); found {
			v.check("Name", "", fmt.Errorf("it could be taken for an instance of %q", template))
		}
		for key, effect := range a.Effects {
			v.check("Effects", key, validateListEffect(key, effect, lists))
		}
		for _, s := range a.sources() {
			if added[a.pattern(s.key)] {
				field, key := a.placeOf(s.key)
				v.check(field, key, fmt.Errorf("%q: %w", s.key, errAddedSource))
			}
		}
	}
}

// pattern returns a key of the action with the wildcard for each variable.
func (a *ActionSpec) pattern(key string) string {
	return keypath.Substitute(key, func(part string) (string, bool) {
		i := slices.IndexFunc(a.ForEach, func(v Variable) bool { return v.Name == part })
		if i < 0 {
			return "", false
		}
		return a.ForEach[i].List + "." + keypath.Every, true
	})
}

// placeOf returns the field, and the key in it, at which the action first refers to a source.
func (a *ActionSpec) placeOf(source string) (field, key string) {
	for _, key := range slices.Sorted(maps.Keys(a.Preconditions)) {
		if slices.ContainsFunc(referencesOf(a.Preconditions[key]), func(r reference) bool { return r.key == source }) {
			return "Preconditions", key
		}
	}
	for _, key := range slices.Sorted(maps.Keys(a.Effects)) {
		if i, ok := a.Effects[key].(Increment); ok && i.refers && i.key == source {
			return "Effects", key
		}
	}
	if a.CostKey == source {
		return "Cost", ""
	}
	return "Uses", ""
}

func (v *validator) variables(a *ActionSpec) {
	for i, variable := range a.ForEach {
		var err error
		switch {
		case !validVariable(variable.Name):
			err = errors.New("a variable's name is made of letters, digits and underscores")
		case slices.ContainsFunc(a.ForEach[:i], func(other Variable) bool { return other.Name == variable.Name }):
			err = errors.New("another variable has the same name")
		case variable.List == "":
			err = errors.New("it names no list")
		case a.pattern(variable.List) != variable.List:
			err = fmt.Errorf("the key of its list, %q, has the name of a variable in it", variable.List)
		}
		v.check("ForEach", variable.Name, err)
	}
}

func validateListEffect(key string, effect any, lists []string) error {
	if list, found := keypath.Wildcard(key, lists); found {
		return fmt.Errorf("an effect cannot be on every item of %q: make this action one for each item", list)
	}
	if effect == nil || !slices.Contains(lists, key) {
		return nil
	}
	switch effect := effect.(type) {
	case Output:
		return nil
	case Outcome:
		if !effect.listed {
			return nil
		}
	}
	_, err := readList(key, effect, nil)
	return err
}
