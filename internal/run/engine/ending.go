package engine

import "github.com/goapher/goapher/graph/event"

// end decides the run's final status, unless that is already decided. The run finishes once the steps in flight have
// settled and the undoing is done.
func (s *step) end(status event.Status, reason string, err error) {
	if s.Ending == nil {
		s.emit(event.Ending{Status: status, Reason: reason, Err: err})
	}
}

// conclude takes the next step toward finishing, once nothing is in flight.
func (s *step) conclude() bool {
	if s.Undoing.Purpose == "" {
		if choice, holds := s.goalHolds(); holds && s.mayStillAchieve(choice) {
			return s.reach(choice)
		}
		plan := s.planUndo(s.finalPurpose())
		if s.Created.ManualRollback {
			plan.Steps, plan.Kept = nil, append(plan.Steps, plan.Kept...)
		}
		if len(plan.Steps)+len(plan.Kept)+len(plan.NoUndo) > 0 {
			s.emit(plan)
			return true
		}
	}
	s.emit(event.Finished{Status: s.Ending.Status, Reason: s.Ending.Reason})
	return true
}

// mayStillAchieve reports whether a run that was cut short counts as achieved if its goal turns out to hold.
// That is so where a limit stopped it among its soft goals, or its context ended during the last step.
// A fallback counts only once the run has turned to it.
func (s *step) mayStillAchieve(choice int) bool {
	cutShort := s.Ending.Status == event.Terminated || s.Ending.Status == event.Cancelled && s.Ending.Err != nil
	_, obstacle := s.restsOnOpenUndo(nil, s.target(choice).Conditions)
	turnedTo := s.tierOf(choice) <= s.tierOf(s.Plan.Choice)
	return cutShort && turnedTo && obstacle == "" && s.Stage.Index == len(s.Created.Goal)-1 && (s.live.sensed || !s.Sensors)
}

func (s *step) finalPurpose() event.Purpose {
	if s.Ending.Status == event.GoalAchieved {
		return event.PurposeCleanup
	}
	return event.PurposeRollback
}
