package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/goapher/goapher/goap"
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
	// Parallel is how many steps may be in flight. Below 2, they run in the plan's order.
	Parallel int
	// Resumable says that the journal is kept, and may be taken up under other definitions.
	Resumable bool
}

// Rules is the step function for one set of actions. It is safe for concurrent use on different runs.
type Rules struct {
	Config
	actions map[string]*Action
	groups  map[string][]string
	// watched holds the preconditions on each key, and counters the keys that some action adds to.
	watched     map[string][]any
	counters    map[string]bool
	definitions func() string
}

// New returns the rules for actions, which the planner must already have accepted.
func New(actions []goap.ActionSpec, cfg Config) *Rules {
	r := &Rules{
		Config:   cfg,
		actions:  make(map[string]*Action, len(actions)),
		groups:   map[string][]string{},
		watched:  map[string][]any{},
		counters: map[string]bool{},
	}
	for _, action := range actions {
		r.actions[action.Name] = newAction(action)
		if action.Group != "" {
			r.groups[action.Group] = append(r.groups[action.Group], action.Name)
		}
		for key, condition := range action.Preconditions {
			r.watched[key] = append(r.watched[key], condition)
		}
		for _, key := range r.actions[action.Name].Adds {
			r.counters[key] = true
		}
	}
	for _, members := range r.groups {
		slices.Sort(members)
	}
	r.definitions = sync.OnceValue(r.digest)
	return r
}

// Action returns the named action, or nil.
func (r *Rules) Action(name string) *Action { return r.actions[name] }

// Digest sums up the definitions, where the journal is kept.
func (r *Rules) Digest() string { return r.definitions() }

// digest sums up everything in the definitions that a plan depends on.
func (r *Rules) digest() string {
	if !r.Resumable {
		return ""
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(r.actions)) {
		a := r.actions[name]
		_, _ = fmt.Fprintf(sum, "%q %v %v %v %v %v %v\n",
			name, a.Preconditions, map[string]any(a.Effects), a.Cost, a.Uses, a.Qos.Unsafe(), a.Repeatable)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
