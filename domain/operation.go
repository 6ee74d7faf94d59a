package domain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/httpcall"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/qos"
)

// An operation is the value of run, verify, reconcile or compensate: a command or an HTTP request.
type operation interface {
	// perform does it for its effect. The error carries the class of the failure.
	perform(context.Context, operationContext, goap.State) (goap.State, error)
	// ask does it for a yes or a no. A no is a *refusal; any other error is no answer.
	ask(context.Context, operationContext, goap.State) (goap.State, error)
}

// An operationContext is what an operation needs to know of its file and its action.
type operationContext struct {
	shared
	dir       string
	output    io.Writer
	killGrace time.Duration
	unsafe    bool     // only for run
	onExit    outcomes // only for run
	undo      bool
}

// A refusal is the answer no.
type refusal struct {
	reason error
	// definite: it also shows that the action did not happen, which a check that failed in some other way does not.
	definite bool
}

func (r *refusal) Error() string { return r.reason.Error() }

func anyOperation() shape[operation] {
	request := newTable(required(field("http", "An HTTP request.", httpOperation(), func(o *operation, r operation) { *o = r })))
	return defined("operation", forked(document.Map, request.shape(), commandOperation()))
}

// bind returns the action with its operations as functions.
func (a actionKeys) bind(opts Options, file shared) goap.ActionSpec {
	spec, common := a.spec, operationContext{shared: file, dir: opts.Dir, output: opts.Output, killGrace: a.grace()}
	if r, ok := a.run.(*request); ok {
		spec.ReadOnly = httpcall.ReadOnly(r.Method)
	}
	if run := a.run; run != nil {
		own := common
		own.unsafe, own.onExit = spec.Qos.Unsafe(), a.onExit.with(permanent, a.permanentExitCodes)
		spec.Execute = func(ctx context.Context, s goap.State) (goap.State, error) { return run.perform(ctx, own, s) }
	}
	if check := a.verify; check != nil {
		spec.EffectValidator = func(ctx context.Context, _, after goap.State) error { return verify(ctx, check, common, after) }
	}
	if check := a.reconcile; check != nil {
		spec.Reconcile = func(ctx context.Context, s goap.State) (goap.State, bool, error) {
			return reconcile(ctx, check, common, s)
		}
	}
	if undo := a.compensate; undo != nil {
		own := common
		own.undo = true
		spec.Compensate = func(ctx context.Context, s goap.State) error {
			_, err := undo.perform(ctx, own, s)
			return err
		}
	}
	return spec
}

func verify(ctx context.Context, check operation, in operationContext, s goap.State) error {
	_, err := check.ask(ctx, in, s)
	if _, no := errors.AsType[*refusal](err); no {
		return fmt.Errorf("verify: %w", err)
	}
	if err != nil {
		return qos.Unknown(fmt.Errorf("verify could not answer: %w", err))
	}
	return nil
}

func reconcile(ctx context.Context, check operation, in operationContext, s goap.State) (goap.State, bool, error) {
	output, err := check.ask(ctx, in, s)
	if no, ok := errors.AsType[*refusal](err); ok && no.definite {
		return nil, false, nil
	}
	return output, err == nil, err
}
