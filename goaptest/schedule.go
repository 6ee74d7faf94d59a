package goaptest

import (
	"slices"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// An occasion is a call or, with no action, a write to the journal. A run's occasions are numbered as they come.
type occasion = callee

// A fault is what goes wrong on one occasion: a reply, or a crash.
type fault struct {
	at    int
	reply *Reply
	fate  sim.Fate
}

// schedule is the director that lets all go well but its faults, and notes the occasions that arise.
type schedule struct {
	// faults are in order, and next is the first that has not struck.
	faults    []fault
	next      int
	occasions []occasion
}

func (s *schedule) rewind() { s.next, s.occasions = 0, s.occasions[:0] }

func (s *schedule) arise(o occasion) fault {
	s.occasions = append(s.occasions, o)
	if s.next == len(s.faults) || s.faults[s.next].at != len(s.occasions)-1 {
		return fault{}
	}
	s.next++
	return s.faults[s.next-1]
}

func (s *schedule) reply(f function, action string) Reply {
	if fault := s.arise(occasion{f, action}); fault.reply != nil {
		return *fault.reply
	}
	return Succeed()
}

func (s *schedule) write() sim.Fate { return s.arise(occasion{}).fate }

// script returns the script under which the latest run would be made again.
func (s *schedule) script() Script {
	script := Script{Attended: true}
	for _, fault := range s.faults {
		o, earlier := s.occasions[fault.at], 0
		for _, other := range s.occasions[:fault.at] {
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
	switch f {
	case reconcile:
		return []Reply{Fail()}
	case compensate:
		return []Reply{Fail(), FailPermanently(), TimeOut(), TimeOut().Applied()}
	case execute:
	}
	faults := []Reply{Fail(), FailPermanently(), TimeOut(), TimeOut().Applied()}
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
