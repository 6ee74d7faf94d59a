package temporalrun

import (
	"errors"
	"fmt"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

// A childFlight is what more there is to the flight of a child's workflow.
type childFlight struct {
	// started is ready once it can be signalled. Until then the signals for it are kept.
	started workflow.Future
	signals []string
}

func (c *childFlight) due() bool { return c != nil && len(c.signals) > 0 && c.started.IsReady() }

// childOpening returns the input of the workflow that carries a command out.
func (d *driver) childOpening(c engine.Delegate) (opening, error) {
	o := opening{Errand: &errand{Command: c, Room: maxHandover(d.performer.Rules.Parallel)}, Trace: d.traceFor(c.Action)}
	child := d.children[c.Child]
	if child != nil {
		o.Errand.Command.Call = lean(c.Call)
		packed, err := pack(child)
		must(err)
		o.Errand.Packed = packed
	}
	switch {
	case child == nil && !c.New:
		return o, errors.New("its journal was too large to be kept, or its workflow was stopped")
	case child != nil && o.Errand.Packed == nil, !fitsPayload(o):
		return o, errTooLarge(c.Child)
	}
	return o, nil
}

// lean returns as much of a call as a child needs once it has been made.
func lean(c engine.Call) engine.Call {
	return engine.Call{Run: c.Run, Action: c.Action, ID: c.ID, Budget: c.Budget}
}

// withholdCommand returns the answer to a command that cannot be sent to its child, or nil.
func (d *driver) withholdCommand(c engine.Delegate, oversize error) engine.Input {
	_, err := d.childOpening(c)
	switch {
	case c.New && (oversize != nil || err != nil):
		return perform.Unmade(c, errors.Join(oversize, err))
	case err != nil && c.Undo:
		return orderOf(c).failed(qos.Permanent(cutOff(c.Child, err))).input()
	case err != nil:
		return orderOf(c).failed(qos.Unknown(cutOff(c.Child, err))).input()
	}
	return nil
}

// cutOff is the error for a child that can be driven no further. What it has done stays in place.
func cutOff(child string, cause error) error {
	return fmt.Errorf("its child %s cannot go on: %s", child, cause.Error())
}

// startChild gives up the child's journal: if the workflow does not hand it back, the copy here is out of date.
func (d *driver) startChild(o order) {
	var input opening
	if c := o.command.(engine.Delegate); c.Parent.Run != "" { // or else it is the stand-in of a replay
		var err error
		input, err = d.childOpening(c)
		must(err)
	}
	delete(d.children, o.Child)
	future := workflow.ExecuteChildWorkflow(workflow.WithChildOptions(d.ctx, workflow.ChildWorkflowOptions{
		WorkflowID: o.Child, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE, StaticSummary: o.Action,
	}), childType, input)
	o.command = nil
	d.flights = append(d.flights, flight{order: o, future: future, child: &childFlight{started: future.GetChildWorkflowExecution()}})
}

// childsAnswer takes a child back from a workflow that has ended.
func (d *driver) childsAnswer(f flight) answer {
	var r report
	err := f.future.Get(d.ctx, &r)
	if stopped, ok := errors.AsType[*temporal.ChildWorkflowExecutionError](err); ok {
		return f.failed(qos.Unknown(cutOff(f.Child, fmt.Errorf("its workflow was stopped: %w", stopped.Unwrap()))))
	}
	must(errors.Join(err, d.children.take(r))) // a newer worker may have written it
	return r.Answer
}

// tellChildren has a signal sent to each child at work, other than those that are being undone.
func (d *driver) tellChildren(signal string) {
	for _, f := range d.flights {
		if f.child != nil && !f.Undo {
			f.child.signals = append(f.child.signals, signal)
		}
	}
}

// signalChildren names no run of a workflow, so as to reach one that has continued as new. A signal fails only where the
// child has come to rest, and then its parent's next command says what is to become of it.
func (d *driver) signalChildren() {
	for _, f := range d.flights {
		if f.child.due() {
			for _, signal := range f.child.signals {
				workflow.SignalExternalWorkflow(d.ctx, f.Child, "", signal, nil)
			}
			f.child.signals = nil
		}
	}
}
