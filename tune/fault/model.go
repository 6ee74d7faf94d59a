package fault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/text/suggest"
)

// Model holds the profile of each action by its name. An action without one never fails by itself.
//
// A template's profile is that of each instance which has none of its own. The instances share the template's outages,
// rate limit and provider, but for one whose own profile has any of these.
//
// The actions of a sub-goal have names such as pay/charge. The step itself has no profile, nor has a sleep.
type Model map[string]Profile

// Resolve returns the model with each group's outages, rate limit and provider given to all of its actions.
// It reports invalid profiles, names that are no action's, and groups whose actions disagree.
func (m Model) Resolve(actions []goap.ActionSpec) (Model, error) {
	var errs []error
	m, below := m.split(actions)
	names, groups, instances := make([]string, len(actions)), map[string]Profile{}, m.instances(actions)
	for i, a := range actions {
		names[i] = a.Name
		for _, name := range append([]string{a.Name}, instances[a.Name]...) {
			p, shared := m[name], groups[a.Group]
			refuse := func(err error) {
				errs = append(errs, &goap.DefinitionError{Index: i, Action: name, Field: "Faults", Err: err})
			}
			if err := cmp.Or(p.Validate(), p.fits(&a)); err != nil {
				refuse(err)
			}
			if a.Group == "" {
				continue
			}
			if differ(p.Outages, shared.Outages) || differ(p.RateLimit, shared.RateLimit) {
				refuse(fmt.Errorf("the group %q shares its outages and its rate limit, and already has others: give them once", a.Group))
			}
			if differ(p.Provider, shared.Provider) {
				refuse(fmt.Errorf("the group %q has one provider, whose faults are already others: give them once", a.Group))
			}
			groups[a.Group] = shared.sharing(p)
		}
	}

	resolved, unknown := Model{}, maps.Clone(m)
	for _, a := range actions {
		p := m[a.Name].sharing(groups[a.Group])
		if p != (Profile{}) {
			resolved[a.Name] = p
		}
		delete(unknown, a.Name)
		for _, name := range instances[a.Name] {
			own := m[name]
			if a.Group != "" || own.Outages == (Outages{}) && own.RateLimit == (RateLimit{}) && own.Provider == (Provider{}) {
				own = own.sharing(p)
			}
			resolved[name] = own
			delete(unknown, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		errs = append(errs, fmt.Errorf("faults: %w", suggest.Unknown("action", name, names)))
	}
	return resolved, errors.Join(append(errs, resolved.resolveBelow(actions, below)...)...)
}

// instances returns the names of those that have a profile, in order, by the name of their template.
func (m Model) instances(actions []goap.ActionSpec) map[string][]string {
	templates, instances := map[string]string{}, map[string][]string{}
	for _, a := range actions {
		if len(a.ForEach) > 0 {
			templates[a.Name] = a.Name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if template, found := keypath.Template(name, templates); found {
			instances[template] = append(instances[template], name)
		}
	}
	return instances
}

func differ[T comparable](a, b T) bool {
	var unset T
	return a != unset && b != unset && a != b
}

func (p Profile) sharing(other Profile) Profile {
	p.Outages, p.RateLimit = cmp.Or(p.Outages, other.Outages), cmp.Or(p.RateLimit, other.RateLimit)
	p.Provider = cmp.Or(p.Provider, other.Provider)
	return p
}

// SuccessRates returns the chance that a first attempt succeeds, for each action that can fail: that it comes outside
// an outage, draws no error, and ends within its timeout. Given to goap.PlanOptions, it makes planning failure-aware.
// It leaves out sub-goals, which make their own plans.
func (m Model) SuccessRates(actions []goap.ActionSpec) (map[string]float64, error) {
	resolved, err := m.Resolve(actions)
	if err != nil {
		return nil, err
	}
	own, _ := m.split(actions)
	rates, instances := map[string]float64{}, own.instances(actions)
	for _, a := range actions {
		if rate := resolved[a.Name].successRate(&a); rate < 1 {
			rates[a.Name] = rate
		}
		for _, name := range instances[a.Name] {
			rates[name] = resolved[name].successRate(&a)
		}
	}
	return rates, nil
}

// Updated returns the model with the profiles of a newer one, such as a fitted one, in place of its own. The newer
// one's outages replace those of the whole group. A rate limit or a provider stays unless the newer profile has one.
func (m Model) Updated(actions []goap.ActionSpec, newer Model) Model {
	replaced := map[string]bool{}
	for _, a := range actions {
		if _, has := newer[a.Name]; has && a.Group != "" {
			replaced[a.Group] = true
		}
	}
	updated := Model{}
	maps.Copy(updated, m)
	own, _ := m.split(actions)
	instances := own.instances(actions)
	for _, a := range actions {
		for _, name := range append(instances[a.Name], a.Name) {
			if p, has := updated[name]; has && replaced[a.Group] {
				p.Outages = Outages{}
				updated[name] = p
			}
		}
	}
	for name, p := range newer {
		p.RateLimit, p.Provider = cmp.Or(p.RateLimit, m[name].RateLimit), cmp.Or(p.Provider, m[name].Provider)
		updated[name] = p
	}
	return updated
}
