package temporalrun

import (
	"context"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
	"github.com/goapher/goapher/internal/perform"
	"github.com/goapher/goapher/internal/relay"
	"github.com/goapher/goapher/internal/spanslot"
)

// step gives the run one input, and acts on what follows.
//
// The rules are asked only the first time. A replay takes their decision from the history, and so comes out the same
// whatever has become of the actions, the policy or the rules themselves.
func (d *driver) step(in engine.Input) *refusal {
	var made *decision
	recorded := workflow.SideEffect(d.ctx, func(workflow.Context) any {
		made = d.decide(in)
		return made
	})
	if made == nil {
		must(recorded.Get(&made))
		if made.Refusal == nil {
			must(d.recall(made.Entries, made.Memo))
		}
	}
	if made.Refusal != nil {
		return made.Refusal
	}
	d.stepped = true

	if made.Oversize != "" && d.run.Ending == nil {
		d.enqueue(engine.Terminate{Reason: made.Oversize})
	}
	for _, o := range made.Orders {
		if made.Oversize != "" && !o.Kind.outlastsEnding() {
			d.answers = append(d.answers, o.withdrawn())
		} else {
			d.dispatch(o)
		}
	}
	d.setAlarm(made.Wake)
	if d.run.Status != d.listed {
		d.listed = d.run.Status
		must(workflow.UpsertMemo(d.ctx, map[string]any{infoMemo: graph.RunInfo(relay.InfoOf(d.run))}))
	}
	return nil
}

func (d *driver) decide(in engine.Input) *decision {
	// Whatever has not ended must be able to go on. If an action in flight is not defined here, no input is allowed.
	if !d.run.Status.Final() {
		must(d.performer.Rules.Accepts(d.run, engine.Proceed{}))
	}
	// Nor may a worker of other actions, on the same queue, replan the run to its end. It may only stop it.
	switch in.(type) {
	case engine.Pause, engine.Cancel:
	default:
		if d.run.Ending == nil {
			must(d.performer.Rules.Owns(d.run, engine.Proceed{}))
		}
	}
	if r := d.refuse(in); r != nil {
		return &decision{Refusal: r}
	}
	told := len(d.journal)
	if told == 1 {
		told = 0 // the client made the first entry, and has no part in telling it
	}
	out := d.performer.Rules.Step(d.run, workflow.Now(d.ctx), in)
	d.journal = append(d.journal, out.Entries...)

	made := &decision{Entries: out.Entries, Memo: d.run.Memo(), Wake: out.Wake}
	for _, command := range out.Commands {
		made.Orders = append(made.Orders, orderOf(command))
	}
	if len(made.Orders) > 0 {
		if err := perform.Fits(d.run.World.State, nil, d.maxState); err != nil {
			made.Oversize = err.Error()
		}
	}
	ctx := spanslot.With(withTrace(context.Background(), d.trace), d.spans)
	for _, entry := range d.journal[told:] {
		relay.Tell(ctx, d.cfg.Listeners, d.cfg.Logger, entry)
	}
	return made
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
