package temporalrun

import (
	"cmp"
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/internal/text/redact"
)

// A verb is a kind of request. The first four are also the names of the workflow's updates.
type verb string

const (
	verbResume   verb = "resume"
	verbApprove  verb = "approve"
	verbDeny     verb = "deny"
	verbResolve  verb = "resolve"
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
	// Answers, if set, is the entry by which the run asked its question. A request may be long on its way, or be sent
	// again, and must not settle the next one.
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
	// answers is that of its request.
	answers int
	// Once it is done, seq is the length of the journal after it.
	done    bool
	seq     int
	refusal *refusal
}

func (d *driver) enqueue(in engine.Input) *ticket {
	t := &ticket{input: in}
	d.tickets = append(d.tickets, t)
	return t
}

// listen sets up the workflow's query and updates. An update answers with the length of the journal after it.
func (d *driver) listen() error {
	status := func() (graph.RunInfo, error) { return infoOf(d.run), nil }
	errs := []error{workflow.SetQueryHandler(d.ctx, statusQuery, status)}
	for _, v := range []verb{verbResume, verbApprove, verbDeny, verbResolve} {
		handle := func(ctx workflow.Context, r request) (int, error) {
			r.Verb = v
			t := d.enqueue(r.input())
			t.answers = r.Answers
			ctx, _ = workflow.NewDisconnectedContext(ctx) // a cancelled run may still have to be resolved
			if err := workflow.Await(ctx, func() bool { return t.done }); err != nil {
				return 0, err
			}
			return t.seq, t.refusal.toTemporal()
		}
		validate := func(r request) error {
			r.Verb = v
			if err := d.performer.Rules.Owns(d.run, r.input()); err != nil {
				return (&refusal{Message: err.Error()}).toTemporal()
			}
			return cmp.Or(d.refuse(r.input()), d.refuseLate(r.Answers)).toTemporal()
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
		err = perform.Fits(d.run.World.State, values, d.maxState)
	}
	if err == nil {
		return nil
	}
	return &refusal{err.Error(), errors.Is(err, graph.ErrWrongStatus)}
}

// refuseLate refuses an answer to a question that the run has left behind.
func (d *driver) refuseLate(question int) *refusal {
	if question == 0 || question == d.run.Seq {
		return nil
	}
	return &refusal{fmt.Sprintf("%v: run %q has moved on since it was read", graph.ErrWrongStatus, d.run.ID), true}
}

// A refusal is the error of a request, in a form that reaches the client.
type refusal struct {
	Message     string `json:"message"`
	WrongStatus bool   `json:"wrong_status,omitempty"`
}

const refusalType = "refused"

// refusedError is a refusal as the client's caller gets it.
type refusedError refusal

func (e refusedError) Error() string        { return e.Message }
func (e refusedError) Is(target error) bool { return e.WrongStatus && target == graph.ErrWrongStatus }

func (r *refusal) toTemporal() error {
	if r == nil {
		return nil
	}
	return temporal.NewNonRetryableApplicationError(r.Message, refusalType, nil, r)
}

// fromTemporal returns the refusal in the error of an update or, if it holds none, that error.
func fromTemporal(id string, err error) error {
	if err == nil {
		return nil
	}
	var r refusal
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.Type() == refusalType && failed.Details(&r) == nil {
		return refusedError(r)
	}
	return fmt.Errorf("run %q: %w", id, err)
}
