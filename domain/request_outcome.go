package domain

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/httpcall"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

func (r *request) perform(ctx context.Context, in operationContext, s goap.State) (goap.State, error) {
	follow := &httpcall.Redirects{Resend: !in.unsafe, Final: r.names}
	output, err := r.send(ctx, in, s, follow)
	if _, unexpected := errors.AsType[*refusal](err); unexpected || err != nil && follow.Seen {
		// The server has taken the request, so nothing that came later can show that nothing happened.
		return nil, qos.Unknown(err)
	}
	return output, err
}

// ask follows no redirect: a login page that answers 200 is not a yes.
func (r *request) ask(ctx context.Context, in operationContext, s goap.State) (goap.State, error) {
	output, err := r.send(ctx, in, s, &httpcall.Redirects{Final: func(int) bool { return true }})
	if named, ok := errors.AsType[*namedStatusError](err); ok {
		return nil, named.outcome.answer(err)
	}
	if status, ok := errors.AsType[*qos.HTTPError](err); ok {
		switch status.StatusCode {
		case http.StatusNotFound, http.StatusGone:
			return nil, &refusal{reason: err, definite: true}
		case http.StatusConflict, http.StatusPreconditionFailed, http.StatusUnprocessableEntity:
			return nil, &refusal{reason: err}
		}
	}
	return output, err
}

// send makes the request once. Its errors are classified, and free of secrets.
func (r *request) send(ctx context.Context, in operationContext, s goap.State, redirects *httpcall.Redirects) (goap.State, error) {
	secrets := in.secrets.values()
	mask := func(text string) string { return redact.NewMasker(secrets...).Text(text) } // it sees what the placeholders add
	scope := newScope(ctx, s, &secrets)
	resp, err := r.Send(ctx, scope, redirects, mask)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	if !r.names(resp.StatusCode) && in.undo && alreadyDeleted(resp) {
		return nil, nil
	}
	if err := r.checkStatus(resp); err != nil {
		return nil, fmt.Errorf("%v: %w%s", r, err, httpcall.Excerpt(resp, mask))
	}
	output, err := r.readingIn(scope).Read(resp.Body, mask)
	if unexpected, ok := errors.AsType[*httpcall.UnexpectedError](err); ok {
		// A field that is missing altogether is more likely a wrong path than a no.
		err = &refusal{reason: err, definite: !unexpected.Missing}
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("its body could not be read: %w", actionspec.Interruption(ctx))
	}
	if err != nil {
		return nil, qos.Unknown(fmt.Errorf("%v: HTTP %d, but %w", r, resp.StatusCode, err))
	}
	return output, nil
}

// readingIn returns how the response is read, with the values in place of the keys that its conditions refer to.
func (r *request) readingIn(scope *placeholder.Scope) *httpcall.Reading {
	reading, values := r.Reading, goap.State{}
	for _, condition := range r.Expect {
		if p, ok := condition.(goap.Predicate); ok {
			for _, key := range p.Keys() {
				values[key] = scope.InState(key)
			}
		}
	}
	reading.Expect = r.Expect.Resolve(values)
	return &reading
}

// names reports whether on_status says what a status means.
func (r *request) names(status int) bool { return r.onStatus[status] != "" }

func alreadyDeleted(resp *http.Response) bool {
	return resp.Request.Method == http.MethodDelete && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone)
}

// checkStatus returns the failure that a response's status stands for, or nil.
func (r *request) checkStatus(resp *http.Response) error {
	usual := qos.CheckResponse(resp)
	switch o, named := r.onStatus[resp.StatusCode]; {
	case !named:
		return usual
	case o == succeeded:
		return nil
	default:
		class := o.failure()
		class.RetryAfter = qos.Classify(usual).RetryAfter
		return class.Mark(&namedStatusError{resp.StatusCode, o})
	}
}

// A namedStatusError is a status that on_status names. It is no [qos.HTTPError], which would have a class of its own.
type namedStatusError struct {
	status  int
	outcome outcome
}

func (e *namedStatusError) Error() string { return (&qos.HTTPError{StatusCode: e.status}).Error() }
