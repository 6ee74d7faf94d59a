package goaptest

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// A faultPoint is a call, an outcome of the call before it or, with no action, a write to the journal. A run's fault
// points are numbered as they come.
type faultPoint struct {
	callee
	definition *engine.Action
	// choice is set for an outcome, and declared is then the same for every turn of a loop and every instance.
	choice   *sim.Choice
	declared declaredOutcome
}

// declaredOutcome is one of the outcomes of a plain action or a template, by its place among the produced keys.
type declaredOutcome struct {
	action string
	place  int
}

// A fault is what goes otherwise than planned at one fault point: a reply, the value of an outcome, or a crash.
type fault struct {
	at    int
	reply *Reply
	value any
	fate  sim.Fate
}

// schedule is the injector that lets all go well but its faults, and notes the fault points that arise.
type schedule struct {
	// faults are in order, and next is the first that has not struck.
	faults []fault
	next   int
	points []faultPoint
}

func (s *schedule) rewind() { s.next, s.points = 0, s.points[:0] }

func (s *schedule) reach(o faultPoint) fault {
	s.points = append(s.points, o)
	if s.next == len(s.faults) || s.faults[s.next].at != len(s.points)-1 {
		return fault{}
	}
	s.next++
	return s.faults[s.next-1]
}

func (s *schedule) reply(f function, m *sim.Member, action *engine.Action) Reply {
	if fault := s.reach(faultPoint{callee: callee{f, m.Name(action.Name)}, definition: action}); fault.reply != nil {
		return *fault.reply
	}
	return Succeed()
}

func (s *schedule) choose(m *sim.Member, action *engine.Action, c sim.Choice) any {
	declared := declaredOutcome{m.General(cmp.Or(action.Template, action.Name)), slices.Index(action.Produces, c.Key)}
	if fault := s.reach(faultPoint{callee{execute, m.Name(action.Name)}, action, &c, declared}); fault.value != nil {
		return fault.value
	}
	return c.Usual
}

func (s *schedule) write() sim.Fate { return s.reach(faultPoint{}).fate }

// script returns the script under which the latest run would be made again.
func (s *schedule) script() Script {
	script := Script{Attended: true}
	for _, fault := range s.faults {
		o, calls := s.points[fault.at], 0
		for _, other := range s.points[:fault.at+1] {
			if other.callee == o.callee && other.choice == nil {
				calls++
			}
		}
		if o.action == "" {
			script.Crashes = append(script.Crashes, Crash{Write: calls, Stored: fault.fate == sim.CrashAfter})
			continue
		}
		replies := script.replies(o.function)
		if *replies == nil {
			*replies = Replies{}
		}
		list := (*replies)[o.action]
		list = slices.Concat(list, make([]Reply, calls-len(list)))
		if reply := &list[calls-1]; o.choice == nil {
			*reply = *fault.reply
		} else {
			reply.sim.Output = reply.sim.Output.Clone()
			reply.sim.Output[o.choice.Key] = fault.value
		}
		(*replies)[o.action] = list
	}
	return script
}

// faultsOf lists the ways in which a call can go wrong, leaving out those that the run cannot tell from another.
func faultsOf(f function, action *engine.Action) []Reply {
	faults := []Reply{Fail(), FailPermanently(), TimeOut(), TimeOut().Applied()}
	switch {
	case f == reconcile:
		return []Reply{Fail()}
	case f == compensate:
		return faults
	case f == approval && action.Approval.Timeout > 0:
		return []Reply{Never()}
	case f == approval:
		return nil
	case action.Await.Event != "":
		faults = []Reply{Never()}
	case action.Sleep > 0, action.Subgoal != nil:
		faults = nil
	default:
		if action.Until.For > 0 {
			faults = append(faults, Never())
		}
		if action.Qos.Unsafe() && action.Qos.MaxAttempts > 1 {
			faults = append(faults, Refuse())
		}
		if action.CompensateFailed && action.Undoable() {
			faults = append(faults, Fail().Applied())
		}
	}
	if action.EffectValidator != nil {
		faults = append(faults, Reject())
	}
	return faults
}
