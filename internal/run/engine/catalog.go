package engine

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
)

// catalog is the actions as they stand for particular lists. It does not change, and runs may share it.
type catalog struct {
	*goap.Grounding
	// lists holds the values that it was made for.
	lists goap.State
	// stored is the same as JSON, which unlike them cannot be changed by whoever made them.
	stored  string
	actions map[string]*Action
	groups  map[string][]string
	// watched holds the preconditions on each key.
	watched map[string][]any
	// sensitive marks the keys of which any change may make a plan possible: counters, lists, and those in a reference.
	sensitive map[string]bool
	// timed says that some action has a duration.
	timed bool
}

func newCatalog(specs []goap.ActionSpec, lists goap.State) (*catalog, error) {
	g, err := goap.Ground(specs, lists)
	if err != nil {
		return nil, err
	}
	c := &catalog{
		Grounding: g, lists: lists, actions: make(map[string]*Action, len(g.Actions)),
		groups: map[string][]string{}, watched: map[string][]any{}, sensitive: map[string]bool{},
	}
	for i := range g.Actions {
		c.add(newAction(&g.Actions[i]))
	}
	for _, list := range g.Lists {
		c.sensitive[list] = true
	}
	for _, members := range c.groups {
		slices.Sort(members)
	}
	return c, nil
}

func (c *catalog) add(a *Action) {
	c.actions[a.Name], c.timed = a, c.timed || a.Duration > 0
	if a.Group != "" {
		c.groups[a.Group] = append(c.groups[a.Group], a.Name)
	}
	for key, condition := range a.Preconditions {
		c.watched[key] = append(c.watched[key], condition)
		if p, ok := condition.(goap.Predicate); ok {
			for _, source := range p.Keys() {
				c.sensitive[key], c.sensitive[source] = true, true
			}
		}
	}
	for _, key := range a.Adds {
		c.sensitive[key] = true
	}
}

// otherList returns a list that the state has otherwise than the catalog.
func (c *catalog) otherList(state goap.State) (key string, found bool) {
	for _, key := range c.Lists {
		if Differs(c.lists[key], state[key]) {
			return key, true
		}
	}
	return "", false
}

// sameNames reports whether two catalogs have the same instances, whatever has become of their items' fields.
func (c *catalog) sameNames(other *catalog) bool {
	return maps.EqualFunc(c.actions, other.actions, func(_, _ *Action) bool { return true })
}

// catalogFor returns the actions for the lists in a state. The latest answer is kept, since runs that follow one
// another, as in a simulation, tend to have the same lists.
func (r *Rules) catalogFor(state goap.State) (*catalog, error) {
	if _, differs := r.unlisted.otherList(state); !differs {
		return r.unlisted, nil
	}
	lists := goap.State{}
	for _, key := range r.unlisted.Lists {
		lists[key] = state[key]
	}
	stored, _ := json.Marshal(lists) // what JSON cannot hold is no list
	if latest := *r.latest.Load(); stored != nil && latest.stored == string(stored) {
		latest.lists = lists
		return &latest, nil
	}
	c, err := newCatalog(r.specs, lists)
	if err == nil {
		c.stored = string(stored)
		r.latest.Store(c)
	}
	return c, err
}

// CheckValues returns what would keep a plan from being made if the state were changed so, or nil: a template's list that
// is none, or a value that an action cannot take from its key.
func (r *Rules) CheckValues(state, changes goap.State) error {
	if !slices.ContainsFunc(r.unlisted.Lists, func(key string) bool { return changes[key] != nil }) {
		if len(changes) == 0 || !r.unlisted.Refers() {
			return nil
		}
		if c, err := r.catalogFor(state); err == nil {
			return c.CheckValues(changes)
		}
		return nil
	}
	after := state.Clone()
	maps.Copy(after, changes)
	c, err := r.catalogFor(after)
	if err != nil || !c.Refers() {
		return err
	}
	fields := c.Fields()
	maps.Copy(fields, after)
	return c.CheckValues(fields)
}

// Ground returns the actions for the lists in a state. A list that is no good counts as missing, as it does in a run.
func (r *Rules) Ground(state goap.State) *goap.Grounding {
	if c, err := r.catalogFor(state); err == nil {
		return c.Grounding
	}
	return r.unlisted.Grounding
}
