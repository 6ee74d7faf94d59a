package graph

import "github.com/goapher/goapher/graph/event"

// Status is where a run stands. Its methods Suspended and Final tell the three kinds apart.
type Status = event.Status

// A run is active, suspended until someone carries it on, or final.
const (
	Pending = event.Pending // stored, and not yet begun
	Running = event.Running // being driven, parked, or left by a process that died

	Paused           = event.Paused           // by request, by a sensor, or by the end of a durable run's context
	AwaitingApproval = event.AwaitingApproval // before an action with RequireApproval
	InDoubt          = event.InDoubt          // an action may have happened, and a person must say whether
	Waiting          = event.WaitingForEvent  // it can only wait for events

	GoalAchieved = event.GoalAchieved
	NoPlan       = event.NoPlan       // there is no plan, even with nothing blacklisted
	ActionFailed = event.ActionFailed // bans block every plan, or an action aborted the run
	Terminated   = event.Terminated   // the reason names the policy or limit
	Cancelled    = event.Cancelled
)
