package temporalrun

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/internal/text/redact"
)

// A verb is a kind of request. The first five are also the names of the workflow's updates.
type verb string

const (
	verbResume   verb = "resume"
	verbApprove  verb = "approve"
	verbDeny     verb = "deny"
	verbResolve  verb = "resolve"
	verbRetry    verb = "retry"
	verbRollback verb = "rollback"
	verbDismiss  verb = "dismiss"
)

// request is what a person asks of a run, and the argument of an update.
type request struct {
	Verb    verb       `json:"verb,omitempty"`
	Steps   int        `json:"steps,omitempty"`
	Values  goap.State `json:"values,omitempty"`
	Reason  string     `json:"reason,omitempty"`
	Applied bool       `json:"applied,omitempty"`
	// Answers is the length of the journal as the caller read it. It stands in for a Question, which the first release
	// did not have: a request may be long on its way, or be sent again, and must not settle the next one.
	Answers int `json:"answers,omitempty"`
	// Question, if set, is the id of the question that the caller answers.
	Question string `json:"question,omitempty"`
}

// requestOf returns the request that carries an answer.
func requestOf(a graph.Answer) request {
	r := request{Verb: verbResolve, Question: a.Question, Values: a.Values, Applied: a.Decision == graph.Applied}
	switch a.Decision {
	case graph.Approved:
		r.Verb = verbApprove
	case graph.Denied:
		r.Verb, r.Reason = verbDeny, redact.Clip(a.Reason, maxReason)
	}
	return r
}

// pinnedTo returns the length that the journal must still have, or 0 if it may have any.
func (r request) pinnedTo() int {
	if r.Question != "" {
		return 0
	}
	return r.Answers
}

func (r request) input() engine.Input {
	switch r.Verb {
	case verbApprove:
		return engine.Answer{Question: r.Question, Decision: graph.Approved, Values: r.Values}
	case verbDeny:
		return engine.Answer{Question: r.Question, Decision: graph.Denied, Reason: r.Reason}
	case verbResolve:
		answer := engine.Resolution(r.Applied, r.Values)
		answer.Question = r.Question
		return answer
	case verbRetry:
		return engine.Retry{}
	case verbRollback:
		return engine.Rollback{}
	case verbDismiss:
		return engine.Dismiss{}
	}
	if len(r.Values) > 0 {
		return engine.Help{Values: r.Values}
	}
	return engine.Proceed{Steps: r.Steps}
}

// A ticket is an input that waits for its turn.
type ticket struct {
	input engine.Input
	// answers is what its request is pinned to.
	answers int
	// event is the one in its input. unheard says that its sender does not wait to hear of a refusal.
	event   *event.Received
	unheard bool
	// Once it is done, seq is the length of the journal after it, and roused says that it ended a suspension.
	done, roused bool
	seq          int
	refusal      *refusal
}

// await blocks the handler of an update until its ticket is done, and returns the refusal, if any.
func (t *ticket) await(ctx workflow.Context) error {
	ctx, _ = workflow.NewDisconnectedContext(ctx) // a cancelled run may still have to be resolved
	return cmp.Or(workflow.Await(ctx, func() bool { return t.done }), t.refusal.toTemporal())
}

func (d *driver) enqueue(in engine.Input) *ticket {
	t := &ticket{input: in}
	d.tickets = append(d.tickets, t)
	return t
}

func (d *driver) listenForQueries() error {
	return workflow.SetQueryHandler(d.ctx, statusQuery, func() (graph.RunInfo, error) { return infoOf(d.run), nil })
}

// listen sets up the workflow's query and updates. An update answers with the length of the journal after it.
func (d *driver) listen() error {
	errs := []error{d.listenForQueries(), d.listenForEvents()}
	for _, v := range []verb{verbResume, verbApprove, verbDeny, verbResolve, verbRetry} {
		handle := func(ctx workflow.Context, r request) (int, error) {
			r.Verb = v
			t := d.enqueue(r.input())
			t.answers = r.pinnedTo()
			err := t.await(ctx)
			return t.seq, err
		}
		validate := func(r request) error {
			r.Verb = v
			if err := d.performer.Rules.Owns(d.run, r.input()); err != nil {
				return refusalOf(err).toTemporal()
			}
			return cmp.Or(d.refuse(r.input()), d.refuseLate(r.pinnedTo())).toTemporal()
		}
		errs = append(errs, workflow.SetUpdateHandlerWithOptions(d.ctx, string(v), handle, workflow.UpdateHandlerOptions{Validator: validate}))
	}
	return errors.Join(errs...)
}

// refuse returns why a request cannot be given to the run, or nil.
func (d *driver) refuse(in engine.Input) *refusal {
	err := d.performer.Rules.Accepts(d.run, workflow.Now(d.ctx), in)
	var values goap.State
	switch in := in.(type) {
	case engine.Answer:
		values = in.Values
	case engine.Help:
		values = in.Values
	}
	if err == nil && len(values) > 0 {
		err = perform.Fits(d.run.World.State, values, d.stateLimit())
	}
	r := refusalOf(err)
	if r != nil {
		r.Busy = comesBack(d.run, in)
	}
	return r
}

// comesBack reports whether an input answers a question that the run has only left for a moment, to attend to a wait.
func comesBack(run *engine.Run, in engine.Input) bool {
	answer, answering := in.(engine.Answer)
	return answering && run.Status == graph.Running && run.MayAskAgain() && (answer.Question == "" || answer.Question == latestQuestion(run))
}

func latestQuestion(run *engine.Run) string { return run.Questions[len(run.Questions)-1].ID }

// refuseLate refuses a request that is pinned to a length of the journal, if the run has since done more than keep events.
func (d *driver) refuseLate(seq int) *refusal {
	moved := func(entry event.Entry) bool { return !is[event.Received](entry) }
	if seq == 0 || seq > 0 && seq <= len(d.journal) && !slices.ContainsFunc(d.journal[seq:], moved) {
		return nil
	}
	return refusalOf(fmt.Errorf("%w: run %q has moved on since it was read", graph.ErrWrongStatus, d.run.ID))
}
