package goaptest

import (
	"cmp"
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
	// An action that polls takes one for each poll. For one that awaits an event, a success sends the event with what it
	// returns, and with any failure the event never comes. A sub-goal's actions have names such as pay/charge.
	Actions Replies
	// Undos holds the replies to the calls of each action's Compensate.
	Undos Replies
	// Reconciles holds the replies to the calls of each action's Reconcile. One that succeeds tells the truth, and
	// one that fails has no answer.
	Reconciles Replies
	// Approvals holds the answers to each action's requests for approval, and makes the run attended. A success approves,
	// with what it returns as the values of the form. [Never] and [TimeOut] do not answer, and any other failure denies.
	Approvals Replies
	// Events are sent at set times. A wait that one of them is named for gets no other, unless it has a reply.
	Events []Event
	// OpenBreakers names the groups of Config.Groups whose breakers open as the run begins. Each is open for its cooldown.
	// A group with no Breaker stays open, as if a person had opened it.
	OpenBreakers []string
	// Crashes end the process, after which the run is resumed from its journal.
	Crashes []Crash

	// Attended gives the run a person, who resolves each doubt truthfully and approves each step but those in Deny.
	// Without one, the run stops where it needs one, or goes on when the time for an approval is up.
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
	// Write counts the writes from 1, through earlier crashes, and the children's among them.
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
	approval // a person's, not the action's
)

func (s *Script) replies(f function) *Replies {
	return [...]*Replies{&s.Actions, &s.Undos, &s.Reconciles, &s.Approvals}[f]
}

// named returns every action that the script names.
func (s *Script) named() []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.Actions)), slices.Sorted(maps.Keys(s.Undos)),
		slices.Sorted(maps.Keys(s.Reconciles)), slices.Sorted(maps.Keys(s.Approvals)), s.Deny)
}

// check refuses replies that the named action cannot give.
func (s *Script) check(name string, action *goap.ActionSpec) error {
	never := func(r Reply) bool { return r.never }
	switch {
	case len(s.Undos[name]) > 0 && action.Compensate == nil && action.Undoable():
		return fmt.Errorf("the script answers the undo of %q, which is that of its sub-goal's steps: name those, as %q", name, name+"/ACTION")
	case len(s.Undos[name]) > 0 && action.Compensate == nil:
		return fmt.Errorf("the script answers the undo of %q, which has none", name)
	case len(s.Reconciles[name]) > 0 && action.Reconcile == nil:
		return fmt.Errorf("the script answers the reconcile of %q, which has none", name)
	case len(s.Approvals[name]) > 0 && !action.NeedsApproval():
		return fmt.Errorf("the script answers the approval of %q, which needs none", name)
	case slices.ContainsFunc(s.Undos[name], never), slices.ContainsFunc(s.Reconciles[name], never):
		return fmt.Errorf("the script says that the undo or the reconcile of %q never comes, but neither is a wait", name)
	}
	return checkWait(name, action, s.Actions[name])
}

// outputs returns what the script's replies return, and its events bring.
func (s *Script) outputs() []goap.State {
	var outputs []goap.State
	for _, action := range slices.Sorted(maps.Keys(s.Actions)) {
		for _, reply := range s.Actions[action] {
			outputs = append(outputs, reply.sim.Output)
		}
	}
	for _, e := range s.Events {
		outputs = append(outputs, e.Values)
	}
	return outputs
}

// An injector says how each call and each write of a run goes.
type injector interface {
	reply(f function, m *sim.Member, action *engine.Action) Reply
	// choose decides an outcome that the latest reply left open.
	choose(m *sim.Member, action *engine.Action, c sim.Choice) any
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

func newScriptInjector(script *Script) *scriptInjector {
	return &scriptInjector{script: script, calls: map[callee]int{}}
}

func (r *scriptInjector) reply(f function, m *sim.Member, action *engine.Action) Reply {
	names := namesOf(m, action)
	call := r.calls[callee{f, names[0]}]
	r.calls[callee{f, names[0]}]++
	if f == approval && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(r.script.Deny, name) }) {
		return Refuse()
	}
	for _, reply := range r.script.replies(f).of(names) {
		if call <= reply.extra {
			return reply
		}
		call -= max(reply.extra+1, 0)
	}
	if f == execute && action.Await.Event != "" && r.script.sends(m.Name(action.Await.Event)) {
		return Never()
	}
	return Succeed()
}

// namesOf returns those under which a script may speak of a member's action, the most particular first.
func namesOf(m *sim.Member, action *engine.Action) []string {
	var names []string
	for _, name := range slices.Compact([]string{action.Name, cmp.Or(action.Template, action.Name)}) {
		for _, prefix := range m.Prefixes {
			names = append(names, prefix+name)
		}
	}
	return names
}

// of returns the replies under the first of the names that has an entry.
func (r Replies) of(names []string) []Reply {
	for _, name := range names {
		if replies, found := r[name]; found {
			return replies
		}
	}
	return nil
}

func (*scriptInjector) choose(_ *sim.Member, _ *engine.Action, c sim.Choice) any { return c.Usual }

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
	for f, field := range [...]string{"Actions", "Undos", "Reconciles", "Approvals"} {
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
	if len(s.Events) > 0 {
		lines = append(lines, fmt.Sprintf("\tEvents: %#v,", s.Events))
	}
	if len(s.OpenBreakers) > 0 {
		lines = append(lines, fmt.Sprintf("\tOpenBreakers: %#v,", s.OpenBreakers))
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
