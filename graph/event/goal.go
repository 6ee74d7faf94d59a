package event

import (
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
)

// FellBack says that the run turns to a later goal of a goals.FirstOf. [Planned] or [GoalReached] follows.
type FellBack struct {
	// Choice is that goal's place in the present stage, and Goal is its name.
	Choice int    `json:"choice"`
	Goal   string `json:"goal"`
	// Reason says why those before it are out of reach.
	Reason string `json:"reason"`
}

// Stuck says that the run has no plan, and looks for help before it ends: from its handler, or from a person.
type Stuck struct {
	// Status is how it would end: [NoPlan] or [ActionFailed].
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Err is the planner's error. It is not stored.
	Err error `json:"-"`
}

// Helped is the answer to [Stuck]. The run plans afresh, with all its replans, unless it is Declined.
type Helped struct {
	// ByHandler says that the answer is the handler's. Otherwise a person has resumed the run.
	ByHandler bool       `json:"by_handler,omitempty"`
	Changes   goap.State `json:"changes,omitempty"`
	// Goal, if set, holds the stages that replace the present one and those after it.
	Goal [][]goals.GoalSpec `json:"goal,omitempty"`
	// Unbanned names the actions whose bans are lifted.
	Unbanned []string `json:"unbanned,omitempty"`
	// Declined says that the handler had nothing to change, or failed with Error.
	Declined bool   `json:"declined,omitempty"`
	Error    string `json:"error,omitempty"`
}

// Kind returns "fell_back".
func (FellBack) Kind() string { return "fell_back" }

// Kind returns "stuck".
func (Stuck) Kind() string { return "stuck" }

// Kind returns "helped".
func (Helped) Kind() string { return "helped" }
