package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/phrase"
)

// rest suspends a run that can do nothing more by itself. A run that only waits for a time goes on running.
func (s *step) rest() {
	doubt, pause, idle := s.doubted(), s.live.pause, s.busy() == 0 && !s.queueing
	switch {
	case doubt != nil:
		s.suspend(event.Suspended{Status: event.InDoubt, Reason: doubt.Reason, Action: doubt.Action, IfNotApplied: s.ifNotApplied(doubt)})
	case s.childThat(event.InDoubt) != nil:
		s.suspend(childsSuspension(s.childThat(event.InDoubt)))
	case pause != nil:
		s.suspend(event.Suspended{Status: event.Paused, Cause: pause.Cause, Reason: pause.Reason, Err: pause.Err})
	case s.childThat(event.Paused) != nil:
		s.suspend(childsSuspension(s.childThat(event.Paused)))
	case idle && s.approval != "":
		s.suspend(s.askApproval())
	case idle && s.childThat(event.AwaitingApproval) != nil:
		s.suspend(childsSuspension(s.childThat(event.AwaitingApproval)))
	case idle && s.out.Wake.IsZero() && len(s.Tasks) > 0:
		s.suspend(event.Suspended{Status: event.WaitingForEvent, Reason: describeWaits(s.Waits())})
	case s.parking:
		s.emit(event.Parked{Until: earlier(s.out.Wake, s.timeout)})
	}
}

// suspend keeps the run's timers only where it waits for an approval or an event. A pause or a doubt stops them being acted on.
func (s *step) suspend(e event.Suspended) {
	if e.Status == event.AwaitingApproval || e.Status == event.WaitingForEvent {
		e.Due = s.timeout
		if len(s.Tasks)+len(s.Queued) > 0 {
			e.Due = earlier(e.Due, s.out.Wake)
		}
	}
	s.out.Wake, s.timeout = e.Due, time.Time{}
	if e.Action != "" {
		e.Question = s.question(e, s.Seq+1).ID
	}
	s.emit(e)
}

// held reports whether the run may begin nothing new.
func (s *step) held() bool {
	return s.live.pause != nil || s.doubted() != nil || s.waits && (s.childThat(event.InDoubt) != nil || s.childThat(event.Paused) != nil)
}

func describeWaits(waits []event.Wait) string {
	var texts []string
	for _, w := range slices.DeleteFunc(waits, func(w event.Wait) bool { return w.Event == "" }) {
		text := fmt.Sprintf("%q", w.Event)
		if !w.Until.IsZero() {
			text += " (until " + w.Until.UTC().Format(time.RFC3339) + ")"
		}
		texts = append(texts, text)
	}
	return phrase.Agree(texts, "it waits for the event ", "it waits for the events ") + phrase.List(texts)
}
