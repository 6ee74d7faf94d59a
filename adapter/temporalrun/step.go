package temporalrun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

// Commit asks the rules only the first time. A replay takes their decision from the history, and so comes out the same
// whatever has become of the actions, the policy or the rules themselves.
func (d *driver) Commit(step func(time.Time) engine.Output) (engine.Output, error) {
	var made *decision
	var out engine.Output
	suspended := d.run.Status.Suspended()
	recorded := workflow.SideEffect(d.ctx, func(workflow.Context) any {
		made, out = d.decide(step)
		return made
	})
	if made == nil {
		must(recorded.Get(&made))
		if made.Refusal == nil {
			must(d.recall(made.Entries, made.Memo))
		}
		for _, o := range made.Orders {
			out.Commands = append(out.Commands, o.standIn())
		}
	}
	if made.Refusal != nil {
		d.current.refusal = made.Refusal
		d.stepped = d.stepped || d.current.event != nil // signals fill a history though they are refused
		return engine.Output{Wake: d.alarm.at}, nil
	}
	d.current.roused = suspended && slices.ContainsFunc(made.Entries, is[event.Started])
	d.stepped, d.latest, out.Wake = true, made, made.Wake
	return out, nil
}

// Notify is called for what this worker has decided, just before the server has it.
func (d *driver) Notify(entry event.Entry) {
	entry.Parent = d.run.Created.Parent
	d.listeners.Notify(d.spans.listening(withTrace(context.Background(), d.trace)), entry)
}

// record makes a decision that is no step. A replay takes it from the history.
func (d *driver) record(decide func() decision) (made decision) {
	must(workflow.SideEffect(d.ctx, func(workflow.Context) any { return decide() }).Get(&made))
	return made
}

// rules is for decisions only: it leaves a child to another worker if this one lacks its sub-goal.
func (d *driver) rules() *engine.Rules {
	if d.performer == nil {
		must(errNoSubgoal(d.path()))
	}
	return d.performer.Rules
}

// stateLimit is the worker's, unless the run is a child with more parallel steps than its root.
func (d *driver) stateLimit() int { return min(d.maxState, maxState(d.performer.Rules.Parallel)) }

func (d *driver) decide(step func(time.Time) engine.Output) (*decision, engine.Output) {
	in, rules := d.current.input, d.rules()
	// Whatever has not ended must be able to go on. If an action in flight is not defined here, no input is allowed.
	if !d.run.Status.Final() {
		must(rules.Accepts(d.run, workflow.Now(d.ctx), engine.Proceed{}))
	}
	// Nor may a worker of other actions, on the same queue, replan the run to its end. It may only stop it.
	switch in.(type) {
	case engine.Pause, engine.Cancel:
	default:
		if d.run.Ending == nil {
			must(rules.Owns(d.run, engine.Proceed{}))
		}
	}
	if r := d.refuse(in); r != nil {
		return &decision{Refusal: r}, engine.Output{}
	}
	if e := d.current.event; e != nil {
		if r := d.admit(e); r != nil {
			return &decision{Refusal: r}, engine.Output{}
		}
	}
	told := len(d.journal)
	if told == 1 {
		told = 0 // the client made the first entry, and has no part in telling it
	}
	out := step(d.now())
	d.journal = append(d.journal, out.Entries...)

	made := &decision{Entries: out.Entries, Memo: d.run.Memo(), Wake: out.Wake}
	made.Park = d.errand != nil && !d.errand.Command.Undo && host.ChildParks(d.run, out.Wake.Sub(workflow.Now(d.ctx)))
	d.order(made, out.Commands)
	out.Entries = d.journal[told:]
	return made, out
}

// order adds the commands to a decision, and answers there and then those that Temporal could not carry.
func (d *driver) order(made *decision, commands []engine.Command) {
	if len(commands) == 0 {
		return
	}
	oversize := perform.Fits(d.run.World.State, nil, d.stateLimit())
	if oversize != nil {
		made.Oversize = oversize.Error()
	}
	made.Withheld = map[int]answer{}
	for i, command := range commands {
		made.Orders = append(made.Orders, orderOf(command))
		var withheld engine.Input
		switch c := command.(type) {
		case engine.Delegate:
			withheld = d.withholdCommand(c, oversize)
		case engine.Execute:
			if len(c.Given) > 0 && oversize == nil && !fitsPayload(c) {
				tooLarge := cmp.Or(perform.Fits(c.State, c.Given, d.stateLimit()), errTooLarge(c.Run))
				withheld = engine.ExecuteAnswer{Action: c.Action, Rejected: true, Fault: perform.Fault(qos.ActionQos{}, qos.Permanent(tooLarge))}
			}
		}
		if withheld != nil {
			made.Withheld[i] = answerOf(withheld)
		}
	}
}

// recall takes in entries that were decided before, and the session as it was after them.
func (d *driver) recall(entries []event.Entry, memo *engine.Memo) error {
	for _, entry := range entries {
		if err := d.run.Apply(entry); err != nil {
			return err
		}
	}
	d.journal = append(d.journal, entries...)
	d.run.Recall(memo)
	return nil
}

// must fails the workflow task, though not the run: Temporal hands the task out again until some worker can do it.
func must(err error) {
	if err != nil {
		panic(fmt.Sprintf("goapher: %v", err))
	}
}
