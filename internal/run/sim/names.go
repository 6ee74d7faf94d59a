package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/text/suggest"
)

// Names holds what a test or a fault model may name: the actions as they were declared, and the instances for each
// list that is known to come up. The name of a child's action follows that of its step: pay/charge, or pay/o1/charge.
type Names struct {
	actions             []goap.ActionSpec
	declared, templates map[string]*goap.ActionSpec
	instances           map[string]bool
	groundings          []*goap.Grounding
	// steps holds the actions that have a sub-goal, and children the names in those that have been needed.
	steps    map[string]*goap.ActionSpec
	children map[string]*Names
}

// NewNames returns the names of actions that the planner has accepted. It knows no instance yet.
func NewNames(actions []goap.ActionSpec) *Names {
	n := &Names{
		actions: actions, declared: map[string]*goap.ActionSpec{}, templates: map[string]*goap.ActionSpec{}, instances: map[string]bool{},
	}
	for i := range actions {
		a := &actions[i]
		n.declared[a.Name] = a
		if a.Subgoal != nil {
			put(&n.steps, a.Name, a)
		}
		if len(a.ForEach) > 0 {
			n.templates[a.Name] = a
		}
	}
	return n
}

// AddLists adds the instances for the lists in the first state, and for those in it once each of the others has
// been written over it in turn. It returns the first list's error, if one is no good.
func (n *Names) AddLists(state goap.State, changes ...goap.State) error {
	if len(n.templates) == 0 {
		return nil
	}
	state = state.Clone()
	var first error
	for i, change := range slices.Concat([]goap.State{nil}, changes) {
		if i > 0 && !n.hasList(change) {
			continue
		}
		next := state.Clone()
		maps.Copy(next, change)
		if g, err := goap.Ground(n.actions, next); err == nil {
			n.Add(g)
			state = next
		} else if first == nil {
			first = err
		}
	}
	return first
}

func (n *Names) hasList(state goap.State) bool {
	for _, template := range n.templates {
		if slices.ContainsFunc(template.ForEach, func(v goap.Variable) bool { return state[v.List] != nil }) {
			return true
		}
	}
	return false
}

// Add adds the instances of a grounding.
func (n *Names) Add(g *goap.Grounding) {
	if g == nil || len(n.templates) == 0 || slices.Contains(n.groundings, g) {
		return
	}
	n.groundings = append(n.groundings, g)
	for i := range g.Actions {
		if in := &g.Actions[i]; in.Template != "" {
			n.instances[in.Name] = true
		}
	}
}

// Groundings returns those that were added. There are none where there is no template.
func (n *Names) Groundings() []*goap.Grounding { return n.groundings }

// Declared returns the action with the name, or the template whose instance it would be, or nil.
func (n *Names) Declared(name string) *goap.ActionSpec {
	if a := n.declared[name]; a != nil {
		return a
	}
	if p, found := n.split(name); found {
		return p.child.Declared(p.rest)
	}
	template, _ := keypath.Template(name, n.templates)
	return template
}

// Covers reports whether name is that of the action, or of its template.
func (n *Names) Covers(name, action string) bool {
	if name == action {
		return true
	}
	if p, found := n.split(name); found {
		other, found := n.split(action)
		return found && n.Covers(p.step, other.step) && p.child.Covers(p.rest, other.rest)
	}
	template := n.templates[name]
	return template != nil && n.Declared(action) == template
}

// Check returns an error for the first name that is no action's and no known instance's, so that a typo cannot make
// a test pass.
func (n *Names) Check(names ...string) error {
	for _, name := range names {
		if n.declared[name] != nil || n.instances[name] {
			continue
		}
		if p, found := n.split(name); found {
			if err := cmp.Or(n.Check(p.step), p.child.Check(p.rest)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			continue
		}
		known := slices.AppendSeq(slices.Collect(maps.Keys(n.declared)), maps.Keys(n.instances))
		if step, found := keypath.Template(name, n.steps); found {
			for action := range n.below(step).declared {
				known = append(known, step.Name+"/"+action)
			}
		}
		err := suggest.Unknown("action", name, known)
		template := n.Declared(name)
		if _, near := suggest.Match(name, known); near || template == nil {
			return err
		}
		if i := slices.IndexFunc(n.allInstances(), func(in *goap.Instance) bool { return in.Template == template.Name }); i >= 0 {
			return fmt.Errorf("%w (the instances of %s have names such as %q)", err, template.Name, n.allInstances()[i].Name)
		}
		return fmt.Errorf("%w: %s has no instances until its list is in the state, or has a stand-in", err, template.Name)
	}
	return nil
}

func (n *Names) allInstances() []*goap.Instance {
	var all []*goap.Instance
	for _, g := range n.groundings {
		for i := range g.Actions {
			if g.Actions[i].Template != "" {
				all = append(all, &g.Actions[i])
			}
		}
	}
	return all
}

// CheckQos refuses a QoS for one instance, which no real run can have, and for a child's action.
func (n *Names) CheckQos(name string) error {
	switch declared := n.Declared(name); {
	case declared == nil:
		return n.Check(name)
	case n.Owner(name) != "":
		return fmt.Errorf("%q is an action of a sub-goal: change its QoS there", name)
	case declared.Name != name:
		return fmt.Errorf("the instance %q cannot have a QoS of its own: give it to %q", name, declared.Name)
	}
	return nil
}
