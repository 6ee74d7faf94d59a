package temporalrun

import (
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

// A kind is a kind of command, and the type of the activity that carries it out.
type kind string

const (
	kindPlan       kind = "goapher.plan"
	kindSense      kind = "goapher.sense"
	kindGuard      kind = "goapher.guard"
	kindHandle     kind = "goapher.handle"
	kindExecute    kind = "goapher.execute"
	kindReconcile  kind = "goapher.reconcile"
	kindCompensate kind = "goapher.compensate"
	kindAdmit      kind = "goapher.admit"
	kindLeave      kind = "goapher.leave"
	// kindDelegate is carried out by a child's workflow, in which kindBeget makes a new child's first event.
	kindDelegate kind = "goapher.delegate"
	kindBeget    kind = "goapher.beget"
)

// asksOnly reports whether the command changes nothing, so that Temporal may repeat it when its worker is lost.
func (k kind) asksOnly() bool { return k != kindExecute && k != kindCompensate }

// outlastsEnding reports whether the command is carried out in full although the run is ending.
func (k kind) outlastsEnding() bool {
	return k == kindReconcile || k == kindCompensate || k == kindAdmit || k == kindLeave
}

// An order is what a history keeps of a command.
type order struct {
	Kind   kind   `json:"kind"`
	Action string `json:"action,omitempty"`
	ID     int    `json:"id,omitempty"`
	// Group is that of an [engine.Admit].
	Group string `json:"group,omitempty"`
	// Child and Undo are those of an [engine.Delegate].
	Child   string `json:"child,omitempty"`
	Undo    bool   `json:"undo,omitempty"`
	items   goap.Items
	command engine.Command
}

func orderOf(command engine.Command) order {
	switch c := command.(type) {
	case engine.FindPlan:
		return order{Kind: kindPlan, command: c}
	case engine.Sense:
		return order{Kind: kindSense, command: c}
	case engine.Guard:
		return order{Kind: kindGuard, command: c}
	case engine.Handle:
		return order{Kind: kindHandle, command: c}
	case engine.Admit:
		return order{Kind: kindAdmit, Action: c.Action, Group: c.Group, command: c}
	case engine.Leave:
		return order{Kind: kindLeave, command: c}
	case engine.Execute:
		return order{Kind: kindExecute, Action: c.Action, ID: c.ID, items: c.Items, command: c}
	case engine.Reconcile:
		return order{Kind: kindReconcile, Action: c.Action, ID: c.ID, items: c.Items, command: c}
	case engine.Compensate:
		return order{Kind: kindCompensate, Action: c.Action, ID: c.ID, items: c.Items, command: c}
	case engine.Delegate:
		return order{Kind: kindDelegate, Action: c.Action, ID: c.ID, Child: c.Child, Undo: c.Undo, command: c}
	}
	panic(fmt.Sprintf("temporalrun: unknown command %T", command))
}

// standIn returns, for a replay, a command with as much as the history keeps. Its activity has had the rest.
func (o order) standIn() engine.Command {
	call := engine.Call{Action: o.Action, ID: o.ID}
	switch o.Kind {
	case kindPlan:
		return engine.FindPlan{}
	case kindSense:
		return engine.Sense{}
	case kindGuard:
		return engine.Guard{}
	case kindHandle:
		return engine.Handle{}
	case kindAdmit:
		return engine.Admit{Action: o.Action, Group: o.Group}
	case kindLeave:
		return engine.Leave{}
	case kindExecute:
		return engine.Execute{Call: call}
	case kindReconcile:
		return engine.Reconcile{Call: call}
	case kindCompensate:
		return engine.Compensate{Call: call}
	case kindDelegate:
		return engine.Delegate{Call: call, Child: o.Child, Undo: o.Undo}
	}
	panic(fmt.Sprintf("temporalrun: unknown kind of command %q", o.Kind))
}

// An answer is the result of an activity, or part of a [report]. One of its fields is set.
type answer struct {
	Plan       *engine.PlanAnswer       `json:"plan,omitempty"`
	Sense      *engine.SenseAnswer      `json:"sense,omitempty"`
	Guard      *engine.GuardAnswer      `json:"guard,omitempty"`
	Handle     *engine.HandleAnswer     `json:"handle,omitempty"`
	Admit      *engine.AdmitAnswer      `json:"admit,omitempty"`
	Leave      *engine.LeaveAnswer      `json:"leave,omitempty"`
	Execute    *engine.ExecuteAnswer    `json:"execute,omitempty"`
	Reconcile  *engine.ReconcileAnswer  `json:"reconcile,omitempty"`
	Compensate *engine.CompensateAnswer `json:"compensate,omitempty"`
	Delegate   *engine.DelegateAnswer   `json:"delegate,omitempty"`
}

func answerOf(in engine.Input) answer {
	switch in := in.(type) {
	case engine.PlanAnswer:
		return answer{Plan: &in}
	case engine.SenseAnswer:
		return answer{Sense: &in}
	case engine.GuardAnswer:
		return answer{Guard: &in}
	case engine.HandleAnswer:
		return answer{Handle: &in}
	case engine.AdmitAnswer:
		return answer{Admit: &in}
	case engine.LeaveAnswer:
		return answer{Leave: &in}
	case engine.ExecuteAnswer:
		return answer{Execute: &in}
	case engine.ReconcileAnswer:
		return answer{Reconcile: &in}
	case engine.CompensateAnswer:
		return answer{Compensate: &in}
	case engine.DelegateAnswer:
		return answer{Delegate: &in}
	}
	panic(fmt.Sprintf("temporalrun: unknown answer %T", in))
}

func (a answer) input() engine.Input {
	switch {
	case a.Plan != nil:
		return *a.Plan
	case a.Sense != nil:
		return *a.Sense
	case a.Guard != nil:
		return *a.Guard
	case a.Handle != nil:
		return *a.Handle
	case a.Admit != nil:
		return *a.Admit
	case a.Leave != nil:
		return *a.Leave
	case a.Execute != nil:
		return *a.Execute
	case a.Reconcile != nil:
		return *a.Reconcile
	case a.Delegate != nil:
		return *a.Delegate
	}
	return *a.Compensate
}

// failed answers the order with an error.
func (o order) failed(err error) answer {
	fault := perform.Fault(qos.ActionQos{}, err)
	switch o.Kind {
	case kindPlan:
		return answerOf(engine.PlanAnswer{Fault: fault})
	case kindSense:
		return answerOf(engine.SenseAnswer{Fault: fault})
	case kindGuard:
		return answerOf(engine.GuardAnswer{Veto: fault})
	case kindHandle:
		return answerOf(engine.HandleAnswer{Fault: fault})
	case kindAdmit:
		return answerOf(engine.AdmitAnswer{Action: o.Action, Group: o.Group, Error: fault.Message})
	case kindLeave:
		return answerOf(engine.LeaveAnswer{})
	case kindExecute:
		return answerOf(engine.ExecuteAnswer{Action: o.Action, Fault: fault})
	case kindReconcile:
		return answerOf(engine.ReconcileAnswer{Action: o.Action, Fault: fault})
	case kindDelegate:
		if !o.Undo {
			return answerOf(engine.DelegateAnswer{Action: o.Action, Fault: fault})
		}
	}
	return answerOf(engine.CompensateAnswer{ID: o.ID, Fault: fault})
}

// withdrawn answers an order that no worker was given.
func (o order) withdrawn() answer {
	if o.Kind == kindExecute {
		return answerOf(engine.ExecuteAnswer{Action: o.Action, Skipped: true})
	}
	return o.failed(errors.New("the run is ending"))
}

// unanswered answers an order whose activity ended without a result. An attempt that a worker has begun always
// returns one, so an activity that was cancelled had not begun. Of any other, nothing is known.
func (o order) unanswered(err error) answer {
	if temporal.IsCanceledError(err) {
		return o.withdrawn()
	}
	if temporal.IsTimeoutError(err) {
		return o.failed(qos.Unknown(errors.New("its worker was lost")))
	}
	return o.failed(qos.Unknown(fmt.Errorf("its activity failed: %w", err)))
}
