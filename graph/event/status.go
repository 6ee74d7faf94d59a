package event

// Status is where a run stands. Package graph has the same constants, and says what each means.
type Status string

// The statuses of a run: active, suspended, and final.
const (
	Pending Status = "pending"
	Running Status = "running"

	Paused           Status = "paused"
	AwaitingApproval Status = "awaiting_approval"
	InDoubt          Status = "in_doubt"
	// WaitingForEvent is graph.Waiting.
	WaitingForEvent Status = "waiting"

	GoalAchieved Status = "goal_achieved"
	NoPlan       Status = "no_plan"
	ActionFailed Status = "action_failed"
	Terminated   Status = "terminated"
	Cancelled    Status = "cancelled"
)

// Suspended reports whether the run waits for someone, or for an event, to carry it on.
func (s Status) Suspended() bool {
	return s == Paused || s == AwaitingApproval || s == InDoubt || s == WaitingForEvent
}

// Final reports whether the run has ended.
func (s Status) Final() bool {
	return s == GoalAchieved || s == NoPlan || s == ActionFailed || s == Terminated || s == Cancelled
}

// Statuses returns every status, in the order above.
func Statuses() []Status {
	return []Status{Pending, Running, Paused, AwaitingApproval, InDoubt, WaitingForEvent, GoalAchieved, NoPlan, ActionFailed, Terminated, Cancelled}
}

// PauseCause is why a run is [Paused].
type PauseCause string

// The causes of a pause. A worker carries on a run that is paused for one of the last two.
const (
	PausedByRequest   PauseCause = "request"
	PausedAfterStep   PauseCause = "step"      // it was asked for one step, and has taken it
	PausedBySensor    PauseCause = "sensor"    // one keeps failing, or contradicts an unsafe step
	PausedByNoPlan    PauseCause = "no_plan"   // it is [Stuck]
	PausedByChild     PauseCause = "child"     // a child run could not be read or stored
	PausedByInterrupt PauseCause = "interrupt" // the context of the call that drove it ended
	PausedByShutdown  PauseCause = "shutdown"  // the worker or the server that drove it stopped
)
