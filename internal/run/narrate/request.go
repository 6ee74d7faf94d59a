package narrate

import "github.com/goapher/goapher/graph/event"

// Actor names who acted, and says so where nobody has vouched for the name.
func Actor(by event.Actor) string {
	if by.Verified {
		return by.Name
	}
	return by.Name + " (unverified)"
}

func narrateRequest(e event.Requested) []Note {
	did := "asked to " + string(e.Control)
	switch e.Control {
	case event.ControlStep:
		did = "asked for one step"
	case event.ControlRetry:
		did = "asked to retry now"
	case event.ControlRollback:
		did = "asked to roll back"
	case event.ControlApprove:
		did = "approved"
	case event.ControlDeny:
		did = "denied"
	case event.ControlResolve:
		did = "resolved the doubt"
	case event.ControlDismiss:
		did = "took over what was left"
	}
	return say(Accent, "▸", "%s %s", Actor(e.By), did)
}
