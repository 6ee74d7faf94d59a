package temporalrun

import (
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
)

const journalTooLarge = "the run has outgrown a Temporal history, and its journal is too large to be carried over " +
	"to a new one: keep large values elsewhere, and their addresses in the state"

// shouldContinueAsNew reports whether the history is as long as the server likes. From then on answers are put by, so
// that nothing new goes out, until no activity or child is at work.
func (d *driver) shouldContinueAsNew() bool {
	return d.stepped && !d.full && workflow.GetInfo(d.ctx).GetContinueAsNewSuggested()
}

// continueAsNew returns the error that hands the run over to a new workflow. It returns nil where the journal does not
// fit in a payload: the run then stays for as long as this history has room.
func (d *driver) continueAsNew() error {
	next, fits, err := carry(d.run, lineage{d.journal, d.children})
	must(err)
	next.Memo, next.Answers, next.Trace, next.Errand = d.run.Memo(), d.answers, d.trace, d.errand

	// How well a journal compresses may depend on the version of Go.
	d.full = d.record(func() decision { return decision{Full: !fits || !fitsPayload(next)} }).Full
	if d.full {
		return nil
	}
	return workflow.NewContinueAsNewError(d.ctx, workflow.GetInfo(d.ctx).WorkflowType.Name, next)
}

// carryOn sets the timer again, in a workflow that continues another.
func (d *driver) carryOn() {
	if d.run.Status == graph.Running && len(d.answers) == 0 {
		d.enqueue(engine.Proceed{})
	} else {
		d.setAlarm(d.run.WakesAt())
	}
}
