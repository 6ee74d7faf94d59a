package goaptest

import (
	"slices"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// A faultPoint is a call or, with no action, a write to the journal. A run's fault points are numbered as they come.
type faultPoint = callee

// A fault is what goes wrong at one fault point: a reply, or a crash.
type fault struct {
	at    int
	reply *Reply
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

func (s *schedule) reply(f function, action string) Reply {
	if fault := s.reach(faultPoint{f, action}); fault.reply != nil {
		return *fault.reply
	}
	return Succeed()
}

func (s *schedule) write() sim.Fate { return s.reach(faultPoint{}).fate }

// script returns the script under which the latest run would be made again.
func (s *schedule) script() Script {
	script := Script{Attended: true}
	for _, fault := range s.faults {
		o, earlier := s.points[fault.at], 0
		for _, other := range s.points[:fault.at] {
			if other == o {
				earlier++
			}
		}
		if fault.reply == nil {
			script.Crashes = append(script.Crashes, Crash{Write: earlier + 1, Stored: fault.fate == sim.CrashAfter})
			continue
		}
		replies := script.replies(o.function)
		if *replies == nil {
			*replies = Replies{}
		}
		list := (*replies)[o.action]
		(*replies)[o.action] = append(slices.Concat(list, make([]Reply, earlier-len(list))), *fault.reply)
	}
	return script
}

// faultsOf lists the ways in which a call can go wrong, leaving out those that the run cannot tell from another.
func faultsOf(f function, action *engine.Action) []Reply {
	if f == reconcile {
		return []Reply{Fail()}
	}
	faults := []Reply{Fail(), FailPermanently(), TimeOut(), TimeOut().Applied()}
	if f == compensate {
		return faults
	}
	if action.Qos.Unsafe() && action.Qos.MaxAttempts > 1 {
		faults = append(faults, Refuse())
	}
	if action.CompensateFailed && action.Compensate != nil {
		faults = append(faults, Fail().Applied())
	}
	if action.EffectValidator != nil {
		faults = append(faults, Reject())
	}
	return faults
}
