package journal

import (
	"cmp"
	"maps"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// Kind is what a span is.
type Kind uint8

// The kinds of span.
const (
	Plan Kind = iota
	Attempt
	Undo
	Wait
)

// A Span is something that took time: a call of an action or of its undo, or a wait before one. A plan is a moment.
type Span struct {
	Kind Kind
	// Retry says that an attempt follows a failed one with no plan between.
	Retry bool
	// Settled is set once it is known whether a call that failed had happened.
	Settled Settlement
	Action  string
	// Template is set where the action is an instance of one.
	Template string
	// Ended is, for a wait that is open, when it is due to end.
	Started, Ended time.Time

	// These are for a call. ID is the attempt that it is or undoes, and Number counts the calls of its kind.
	ID, Number int
	Key        string
	// Child is the id of an attempt's child run, and Awaiting is set while an attempt is dormant.
	Child    string
	Awaiting *event.Awaiting
	Outcome  event.Outcome
	Took     time.Duration
	Log      string
	// Delay is the wait that was set after it.
	Delay time.Duration
	// Queued is how long it waited for its group first.
	Queued time.Duration
	// Failure is nil unless it failed.
	Failure        *Failure
	declared, used goap.Resources

	// Planned is set for a plan, and Waiting for a wait. Group is set too where that is for one, and its end is not known.
	Planned *event.Planned
	Waiting *event.Waiting
	Group   string
	// Branched, for a plan, is what sent the run another way.
	Branched *event.Branched
}

// Failure is how a call failed.
type Failure struct {
	Message, Advice string
	// Err is the function's own error or, read from a store, one with its message and classes.
	Err error
	// Rejection is why the result of an attempt was refused, perhaps only after it was found to have happened.
	Rejection string
}

// Settlement is what Reconcile or a person found.
type Settlement uint8

// The settlements.
const (
	Unsettled Settlement = iota
	Happened
	NotHappened
)

// Message returns the error of a call that failed, or "".
func (s *Span) Message() string {
	if s.Failure == nil {
		return ""
	}
	return s.Failure.Message
}

// Declared returns the name under which the action was declared, which the instances of a template share.
func (s *Span) Declared() string { return cmp.Or(s.Template, s.Action) }

// Spend returns what a call used: what it reported, and otherwise what it declared.
func (s *Span) Spend() goap.Resources {
	spend := goap.Resources{}
	maps.Copy(spend, s.declared)
	maps.Copy(spend, s.used)
	return spend
}

func (s *Span) settle(happened bool) {
	s.Settled = NotHappened
	if happened {
		s.Settled = Happened
	}
}
