package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/policy"
)

// Config is what the rules need to know besides the actions.
type Config struct {
	Policy policy.Policy
	// Sensors and Guards say whether the driver has any to ask.
	Sensors, Guards bool
	// Handler says whether it has one for a run that is stuck, and PauseOnNoPlan that such a run is left to a person.
	Handler, PauseOnNoPlan bool
	// Budget limits the whole run, beside each goal's own.
	Budget goap.Resources
	// SoftBudget charges plans for what they would take the whole run beyond.
	SoftBudget map[string]goap.SoftLimit
	// Capacity keeps each counter that it names from 0 to its number.
	Capacity goap.Resources
	// Groups marks those that have settings.
	Groups map[string]bool
	// Concurrency holds that of each group which has one.
	Concurrency map[string]int
	// Parallel is how many steps may be in flight. Below 2, they run in the plan's order.
	Parallel int
	// BoundChecks says that no more waits than that may have their results checked at once, though they take no places.
	// It is for a driver that sends a copy of the state with each command.
	BoundChecks bool
	// Resumable says that the journal is kept, and may be taken up under other definitions.
	Resumable bool
}

// Rules is the step function for one set of actions. It is safe for concurrent use on different runs.
type Rules struct {
	Config
	specs     []goap.ActionSpec
	templates map[string]*Action
	// counters names those with a capacity, in order.
	counters []string
	// waits says that some action's attempts may be dormant, and events holds the names that they await.
	waits  bool
	events eventNames
	// unlisted is the catalog while no list is known, and so the only one where there are no templates.
	unlisted    *catalog
	latest      atomic.Pointer[catalog]
	definitions func() string
}

// New returns the rules for actions, which the planner must already have accepted.
func New(actions []goap.ActionSpec, cfg Config) *Rules {
	r := &Rules{Config: cfg, specs: slices.Clone(actions), templates: map[string]*Action{}}
	for i := range r.specs {
		a := &r.specs[i]
		a.ForEach, a.Preconditions, a.Effects = slices.Clone(a.ForEach), maps.Clone(a.Preconditions), maps.Clone(a.Effects)
		a.Uses, a.UsesKeys, a.CostKeys = maps.Clone(a.Uses), maps.Clone(a.UsesKeys), slices.Clone(a.CostKeys)
		r.waits = r.waits || waitKind(a) != ""
		if len(a.ForEach) > 0 {
			r.templates[a.Name] = newAction(&goap.Instance{ActionSpec: *a})
		}
	}
	r.events.add(r.specs, "")
	r.counters = slices.Sorted(maps.Keys(cfg.Capacity))
	r.unlisted, _ = newCatalog(r.specs, nil) // only a list can be at fault
	r.latest.Store(r.unlisted)
	r.definitions = sync.OnceValue(r.digest)
	return r
}

// MayWait reports whether the attempts of some action may be dormant.
func (r *Rules) MayWait() bool { return r.waits }

// Action returns the named action as it was declared, or nil. For the name of an instance, that is its template.
func (r *Rules) Action(name string) *Action {
	if template, found := keypath.Template(name, r.templates); found {
		return template
	}
	return cmp.Or(r.unlisted.actions[name], r.templates[name])
}

// Instance returns the named action, for the given items if it is an instance of a template. It is nil if there is none.
func (r *Rules) Instance(name string, items goap.Items) *Action {
	declared := r.Action(name)
	if declared == nil || len(declared.ForEach) == 0 {
		return declared
	}
	instance, err := declared.ActionSpec.Instance(items)
	if err != nil {
		return nil
	}
	return newAction(&instance)
}

// Digest sums up the definitions, where the journal is kept.
func (r *Rules) Digest() string { return r.definitions() }

// digest sums up everything in the definitions that a plan depends on. What the first release did not have counts only
// where it is used, so that its runs find their definitions unchanged.
func (r *Rules) digest() string {
	if !r.Resumable {
		return ""
	}
	sum := sha256.New()
	for _, a := range slices.SortedFunc(slices.Values(r.specs), func(a, b goap.ActionSpec) int { return cmp.Compare(a.Name, b.Name) }) {
		_, _ = fmt.Fprintf(sum, "%q %v %v %v %v %v %v\n",
			a.Name, a.Preconditions, map[string]any(a.Effects), a.Cost, a.Uses, a.Qos.Unsafe(), a.Repeatable)
		if len(a.ForEach)+len(a.CostKey)+len(a.UsesKeys) > 0 {
			_, _ = fmt.Fprintf(sum, "%q %q %q\n", a.ForEach, a.CostKey, a.UsesKeys)
		}
		if a.Duration > 0 || len(a.CostKeys) > 0 {
			_, _ = fmt.Fprintf(sum, "%v %q\n", a.Duration, a.CostKeys)
		}
		if kind := waitKind(&a); kind != "" {
			_, _ = fmt.Fprintln(sum, kind)
		}
	}
	if len(r.Capacity) > 0 {
		_, _ = fmt.Fprintln(sum, r.Capacity)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
