package narrate

import (
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/graph/event"
)

// Help says what was done for a run that was stuck. It names the keys that were set, but not their values.
func Help(e event.Helped) string {
	switch {
	case e.Error != "":
		return "the handler failed: " + e.Error
	case e.Declined:
		return "the handler could not help"
	}
	var changes []string
	if len(e.Changes) > 0 {
		changes = append(changes, "set "+strings.Join(slices.Sorted(maps.Keys(e.Changes)), ", "))
	}
	if e.Goal != nil {
		changes = append(changes, "replaced the goal")
	}
	if len(e.Unbanned) > 0 {
		changes = append(changes, "lifted the ban on "+strings.Join(e.Unbanned, ", "))
	}
	switch {
	case e.ByHandler:
		return "the handler " + strings.Join(changes, " and ")
	case len(changes) == 0:
		return "looking for a plan again"
	}
	return "the resume " + strings.Join(changes, " and ")
}
