package engine

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goapher/goapher/graph/event"
)

// Signed is a request with the name of who made it. A driver checks the request itself, and signs it last.
type Signed struct {
	Input
	By event.Actor
}

// Sign returns the request with its maker's name, or as it is if there is none.
func Sign(in Input, by event.Actor) Input {
	if by.Name == "" {
		return in
	}
	return Signed{in, by}
}

const maxName = 200

// CheckName returns what is wrong with the name of an actor, or nil.
func CheckName(name string) error {
	if len(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("invalid name %.50q: use up to %d bytes of text, on one line", name, maxName)
	}
	return nil
}

// recordRequest notes who asked, unless the input is no request or changes nothing.
func (s *step) recordRequest(in Input, by event.Actor) {
	var control event.Control
	switch in := in.(type) {
	case Deliver:
		s.recordRequest(in.Then, by)
	case Proceed:
		control = event.ControlResume
		if in.Steps > 0 {
			control = event.ControlStep
		}
	case Help:
		control = event.ControlResume
	case Pause:
		control = event.ControlPause
	case Cancel:
		control = event.ControlCancel
	case Retry:
		control = event.ControlRetry
	case Answer:
		control = in.control()
	case Rollback:
		control = event.ControlRollback
	case Dismiss:
		if s.NeedsAttention {
			control = event.ControlDismiss
		}
	}
	if control != "" {
		s.emit(event.Requested{Control: control, By: by})
	}
}

func (in Answer) control() event.Control {
	switch {
	case in.resolves():
		return event.ControlResolve
	case in.Decision == event.DecisionApproved:
		return event.ControlApprove
	}
	return event.ControlDeny
}
