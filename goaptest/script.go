package goaptest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// Script says how the calls of a run go. In the zero value all go well.
type Script struct {
	// Actions holds the replies to each action's attempts, in order. Attempts past the last succeed.
	Actions Replies
	// Undos holds the replies to the calls of each action's Compensate.
	Undos Replies
	// Reconciles holds the replies to the calls of each action's Reconcile. One that succeeds tells the truth, and
	// one that fails has no answer.
	Reconciles Replies
	// Crashes end the process, after which the run is resumed from its journal.
	Crashes []Crash

	// Attended gives the run a person, who resolves each doubt truthfully and approves each step but those in Deny.
	// Without one, the run stops where it needs one.
	Attended bool
	Deny     []string
	// Seed places the jitter.
	Seed uint64
}

// Replies lists replies by the name of the action. Under a template's name, each instance that has no replies of its
// own goes through the list by itself.
type Replies map[string][]Reply

// Crash is the death of the process at a write to the journal.
type Crash struct {
	// Write counts the writes from 1, through earlier crashes.
	Write int
	// Stored says that the process dies just after the write. Otherwise it dies just before.
	Stored bool
}

// function is which of an action's functions a call is to.
type function uint8

const (
	execute function = iota
	compensate
	reconcile
)

func (s *Script) replies(f function) *Replies {
	return [...]*Replies{&s.Actions, &s.Undos, &s.Reconciles}[f]
}

// named returns every action that the script names.
func (s *Script) named() []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.Actions)), slices.Sorted(maps.Keys(s.Undos)),
		slices.Sorted(maps.Keys(s.Reconciles)), s.Deny)
}

// outputs returns what the script's replies return.
func (s *Script) outputs() []goap.State {
	var outputs []goap.State
	for _, action := range slices.Sorted(maps.Keys(s.Actions)) {
		for _, reply := range s.Actions[action] {
			outputs = append(outputs, reply.sim.Output)
		}
	}
	return outputs
}

// An injector says how each call and each write of a run goes.
type injector interface {
	reply(f function, action *engine.Action) Reply
	// choose decides an outcome that the latest reply left open.
	choose(action *engine.Action, c sim.Choice) any
	write() sim.Fate
}

type callee struct {
	function function
	action   string
}

// scriptInjector is the injector that follows a script.
type scriptInjector struct {
	script *Script
	calls  map[callee]int
	writes int
}

func (r *scriptInjector) reply(f function, action *engine.Action) Reply {
	call := r.calls[callee{f, action.Name}]
	r.calls[callee{f, action.Name}]++
	replies, own := (*r.script.replies(f))[action.Name]
	if !own && action.Template != "" {
		replies = (*r.script.replies(f))[action.Template]
	}
	for _, reply := range replies {
		if call <= reply.extra {
			return reply
		}
		call -= max(reply.extra+1, 0)
	}
	return Succeed()
}

func (*scriptInjector) choose(_ *engine.Action, c sim.Choice) any { return c.Usual }

func (r *scriptInjector) write() sim.Fate {
	r.writes++
	switch {
	case slices.Contains(r.script.Crashes, Crash{Write: r.writes}):
		return sim.CrashBefore
	case slices.Contains(r.script.Crashes, Crash{Write: r.writes, Stored: true}):
		return sim.CrashAfter
	}
	return sim.Stored
}

// String returns the script as Go code.
func (s Script) String() string {
	lines := []string{"goaptest.Script{"}
	for f, field := range [...]string{"Actions", "Undos", "Reconciles"} {
		replies := *s.replies(function(f))
		if len(replies) == 0 {
			continue
		}
		lines = append(lines, "\t"+field+": goaptest.Replies{")
		for _, action := range slices.Sorted(maps.Keys(replies)) {
			var sources []string
			for _, reply := range replies[action] {
				sources = append(sources, reply.String())
			}
			lines = append(lines, fmt.Sprintf("\t\t%q: {%s},", action, strings.Join(sources, ", ")))
		}
		lines = append(lines, "\t},")
	}
	if len(s.Crashes) > 0 {
		var crashes []string
		for _, c := range s.Crashes {
			crashes = append(crashes, fmt.Sprintf("{Write: %d, Stored: %t}", c.Write, c.Stored))
		}
		lines = append(lines, "\tCrashes: []goaptest.Crash{"+strings.Join(crashes, ", ")+"},")
	}
	if s.Attended {
		lines = append(lines, "\tAttended: true,")
	}
	if len(s.Deny) > 0 {
		lines = append(lines, fmt.Sprintf("\tDeny: %#v,", s.Deny))
	}
	if s.Seed != 0 {
		lines = append(lines, fmt.Sprintf("\tSeed: %d,", s.Seed))
	}
	return strings.Join(append(lines, "}"), "\n")
}
