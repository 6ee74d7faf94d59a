package engine

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// sensorAttempts is how many readings in a row may fail before the run is paused.
const sensorAttempts = 4

// sensing is the progress of reading the sensors.
type sensing struct {
	// at is when the latest reading began, and outdated says that a step has ended since.
	at       time.Time
	outdated bool
	failures int
	retryAt  time.Time
}

func (s *step) sense() bool {
	sensing := &s.live.sensing
	if s.held() {
		return false
	}
	if sensing.retryAt.After(s.now) {
		s.wake(sensing.retryAt)
		return false
	}
	sensing.at, sensing.outdated = s.now, false
	s.ask(Sense{Run: s.ID, State: s.World.State})
	return true
}

func (in SenseAnswer) feed(s *step) {
	sensing := &s.live.sensing
	if !s.answered() || sensing.outdated {
		return
	}
	if in.Fault != nil {
		s.sensorFailed(in.Fault)
		return
	}
	sensing.failures = 0
	if reason := s.contradiction(in.Changes); reason != "" {
		Pause{Cause: event.PausedBySensor, Reason: reason}.feed(s)
		return
	}
	s.live.sensed = true
	if len(in.Changes) > 0 {
		s.emit(event.Sensed{Changes: in.Changes})
		s.noticeChanges(in.Changes, nil)
	}
}

func (s *step) sensorFailed(f *Fault) {
	sensing := &s.live.sensing
	sensing.failures++
	s.emit(event.Sensed{Error: f.Message})

	q := qos.ActionQos{MaxAttempts: sensorAttempts, Idempotent: true}
	if verdict, delay := q.Decide(f.Failure, sensing.failures, 0); verdict == qos.TryAgain {
		sensing.retryAt = s.now.Add(delay)
		return
	}
	Pause{Cause: event.PausedBySensor, Reason: "a sensor keeps failing: " + f.Message, Err: f.Cause()}.feed(s)
}

// contradiction returns a reason where a reading denies what an unsafe step is declared to have done. Believing the
// sensor would send the run down another route, and so do the thing twice if the sensor is only late.
func (s *step) contradiction(changes goap.State) string {
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		writes := s.World.Writes[key]
		if len(writes) == 0 {
			continue
		}
		last := writes[len(writes)-1]
		action := s.action(last.Action)
		if last.Unsafe && !last.Add && action != nil && !goap.Equal(changes[key], last.New) {
			if declared, ok := action.Effects[key]; ok && goap.Equal(declared, last.New) {
				return fmt.Sprintf("a sensor reads %s as %v, but the unsafe step %s made it %v", key, changes[key], last.Action, last.New)
			}
		}
	}
	return ""
}
