// Package attempt calls one of the user's functions, and adds to its error what only the caller can know: that it
// panicked, that its time was up, or that an HTTP request was redirected. Every retry loop calls through it, so that
// they all doubt the same failures. Package qos imports it, and reads its error types.
package attempt

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// UnknownError marks an error after which the attempt may have happened, whatever the error itself says.
type UnknownError struct{ error }

func (e *UnknownError) Unwrap() error { return e.error }

// PanicError is a panic in one of the user's functions.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Unwrap returns the panic's value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return Readable(err)
}

// Call calls fn once. The error that it returns is [Readable].
func Call[T any](ctx context.Context, fn func(context.Context) (T, error)) (T, error) {
	traced := &tracedContext{Context: ctx}
	value, err := fn(traced)
	if err == nil {
		return value, nil
	}
	err = Readable(err)
	if Expired(ctx) {
		return value, &UnknownError{err} // cut short, whatever fn made of that
	}
	if requests := traced.trace.Load(); requests != nil {
		return value, requests.annotate(err)
	}
	return value, err
}

// Protect is [Call], and takes a panic for an unknown outcome.
func Protect[T any](ctx context.Context, fn func(context.Context) (T, error)) (value T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = &UnknownError{&PanicError{p, debug.Stack()}}
		}
	}()
	return Call(ctx, fn)
}

// Expired reports whether ctx has ended, or is past its deadline by the clock. A client that sets a timer of its own
// from the deadline can give up just before the context's timer fires.
func Expired(ctx context.Context) bool {
	if ctx.Err() != nil {
		return true
	}
	deadline, bounded := ctx.Deadline()
	return bounded && !time.Now().Before(deadline)
}
