package host

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
)

// minPark is the shortest wait for which a run is parked. To park and wake it takes four writes, and a read of its journal.
const minPark = time.Second

// worthParking reports whether a run only waits, and for long enough. A longer journal takes longer to read, so a run
// that polls for days does not read its own every second.
func worthParking(run *engine.Run, wait time.Duration) bool {
	const perEntry = 2 * time.Millisecond
	return run.CanPark() && wait >= max(minPark, perEntry*time.Duration(run.Seq))
}

// ChildParks reports whether a child whose next time is that far off should be handed back to its parent until then.
func ChildParks(run *engine.Run, wait time.Duration) bool {
	return worthParking(run, wait) || run.CanPark() && run.AwaitsEvent()
}

// parks reports whether a run that is being driven should leave memory until wake.
func (s *Scheduler) parks(run *engine.Run, wake time.Time) bool {
	return !s.cfg.Manual && s.cfg.Store.Parks() && worthParking(run, time.Until(wake)) && s.cfg.Adopts(run) &&
		(s.cfg.ParkAnyState || survivesStore(run.Values()))
}

// survivesStore reports whether values come back from a store as they are, in the same Go types.
func survivesStore(values []any) bool {
	before := goap.State{"values": values}
	text, err := json.Marshal(before)
	var after goap.State
	return err == nil && json.Unmarshal(text, &after) == nil && reflect.DeepEqual(before, after)
}

// arm has a parked run queued at its time, if that is within the horizon. It needs the lock.
func (s *Scheduler) arm(id string, at time.Time) {
	if s.closed || s.jobs[id] != nil || s.alarms[id] != nil || at.After(s.horizon) {
		return
	}
	s.alarms[id] = time.AfterFunc(time.Until(at), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.disarm(id)
		s.enqueue(entry{id: id}, true)
	})
}

// disarm needs the lock.
func (s *Scheduler) disarm(id string) {
	if alarm := s.alarms[id]; alarm != nil {
		alarm.Stop()
		delete(s.alarms, id)
	}
}
