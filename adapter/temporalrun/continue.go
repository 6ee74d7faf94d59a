package temporalrun

import (
	"go.temporal.io/sdk/workflow"
)

const journalTooLarge = "the run has outgrown a Temporal history, and its journal is too large to be carried over " +
	"to a new one: keep large values elsewhere, and their addresses in the state"

// shouldContinueAsNew reports whether the history is as long as the server likes. From then on answers are put by, so
// that nothing new goes out, until no activity is left.
func (d *driver) shouldContinueAsNew() bool {
	return d.stepped && !d.full && workflow.GetInfo(d.ctx).GetContinueAsNewSuggested()
}

// continueAsNew returns the error that hands the run over to a new workflow. It returns nil where the journal does not
// fit in a payload: the run then stays for as long as this history has room.
func (d *driver) continueAsNew() error {
	packed, err := pack(d.journal)
	must(err)
	next := opening{Packed: packed, Memo: d.run.Memo(), Answers: d.answers, Trace: d.trace}

	// How well a journal compresses may depend on the version of Go.
	var made decision
	must(workflow.SideEffect(d.ctx, func(workflow.Context) any {
		return decision{Full: packed == nil || !fitsPayload(next)}
	}).Get(&made))
	d.full = made.Full
	if d.full {
		return nil
	}
	return workflow.NewContinueAsNewError(d.ctx, workflowType, next)
}
