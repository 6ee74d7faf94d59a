package tune

import (
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/tune/fault"
)

// faultyAction is an action that has faults, or whose instances have.
type faultyAction struct {
	fault.Profile
	name string
	// index numbers the faulty actions; an instance has its template's. service numbers what they call.
	index, service        int
	stream, serviceStream uint64
	// instances holds those of a template that have a profile of their own.
	instances []*faultyAction
}

// faultyActions holds them by name. There are no more indexes or services than entries.
type faultyActions map[string]*faultyAction

// newFaultyActions returns the faulty actions of a model, which resolved is the result of resolving.
func newFaultyActions(names *sim.Names, given, resolved fault.Model) faultyActions {
	faulty, services := faultyActions{}, map[string]int{}
	add := func(name, service string) *faultyAction {
		if _, known := services[service]; !known {
			services[service] = len(services)
		}
		faulty[name] = &faultyAction{
			Profile: resolved[name], name: name,
			index: len(faulty), service: services[service], stream: streamID(name), serviceStream: ^streamID(service),
		}
		if names.Declared(name).Await.Event != "" { // it makes no call that a provider could count
			faulty[name].Provider.RateLimit = fault.RateLimit{}
		}
		return faulty[name]
	}
	for _, name := range slices.Sorted(maps.Keys(resolved)) { // a template comes before its instances
		action := *names.Declared(name)
		if owner := names.Owner(name); owner != "" {
			if action.Name = owner + action.Name; action.Group != "" {
				action.Group = owner + action.Group
			}
		}
		declared := faulty[action.Name]
		if declared == nil {
			declared = add(action.Name, serviceOf(action))
		}
		if name == action.Name {
			continue
		}
		if own := given[name]; own.Outages != (fault.Outages{}) || own.RateLimit != (fault.RateLimit{}) || own.Provider != (fault.Provider{}) {
			action.Name = name
		}
		instance := add(name, serviceOf(action))
		instance.index, declared.instances = declared.index, append(declared.instances, instance)
	}
	return faulty
}

// of returns the faults of an action or, for an instance that has none of its own, its template's. They may be nil.
func (f faultyActions) of(m *sim.Member, action *engine.Action) *faultyAction {
	if own := f[m.General(action.Name)]; own != nil || action.Template == "" {
		return own
	}
	return f[m.General(action.Template)]
}

// find returns the action, or else the first of its instances, whose profile passes a test. It may be nil.
func (a *faultyAction) find(test func(fault.Profile) bool) *faultyAction {
	if a == nil {
		return nil
	}
	for _, candidate := range append([]*faultyAction{a}, a.instances...) {
		if test(candidate.Profile) {
			return candidate
		}
	}
	return nil
}

// isShared reports whether the runs of a fleet meet some of the faults together.
func isShared(p fault.Profile) bool {
	return p.Outages.MeanDown > 0 || p.Provider != (fault.Provider{})
}

// serviceOf names what an action shares its outages with.
func serviceOf(action goap.ActionSpec) string {
	if action.Group != "" {
		return "group " + action.Group
	}
	return "action " + action.Name
}
