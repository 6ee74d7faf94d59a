package perform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goapher/goapher/internal/action/attempt"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

// PanicError is a panic in one of the user's functions.
type PanicError = attempt.PanicError

// result is what came of calling one of the user's functions.
type result[T any] struct {
	value T
	err   error
	// stillRunning says that the function has not returned.
	stillRunning bool
}

// call runs fn, and waits for it until Grace after its context has ended. A panic, a return after the timeout, and an
// error after the end of ctx are all unknown outcomes.
func call[T any](ctx context.Context, timeout, grace time.Duration, fn func(context.Context) (T, error)) result[T] {
	if timeout == 0 && ctx.Done() == nil {
		value, err := protect(ctx, fn)
		return result[T]{value: value, err: err}
	}
	bounded := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeoutCause(ctx, timeout, deadlineError(timeout))
		defer cancel()
	}

	returned := make(chan result[T], 1)
	go func() {
		r := result[T]{err: errGoexit}
		defer func() { returned <- r }()
		r.value, r.err = protect(bounded, fn)
		if bounded.Err() != nil || r.err != nil && attempt.Expired(bounded) {
			r.err = cutShort(ctx, timeout, r.err)
		}
	}()
	select {
	case r := <-returned:
		return r
	case <-bounded.Done():
	}

	patience := time.NewTimer(cmp.Or(grace, DefaultGrace))
	defer patience.Stop()
	select {
	case r := <-returned:
		return r
	case <-patience.C:
		return result[T]{err: cutShort(ctx, timeout, bounded.Err()), stillRunning: true}
	}
}

var errGoexit = qos.Unknown(errors.New("the function ended its goroutine"))

// cutShort returns the error of a function whose context ended. One that succeeded although the run was interrupted
// has succeeded; one that succeeded after its timeout is late.
func cutShort(ctx context.Context, timeout time.Duration, err error) error {
	switch {
	case ctx.Err() != nil, err != nil && attempt.Expired(ctx):
		return qos.Unknown(err)
	case err == nil, err.Error() == context.DeadlineExceeded.Error() && errors.Is(err, context.DeadlineExceeded): // it has nothing to add
		return qos.Unknown(deadlineError(timeout))
	case errors.Is(err, deadlineError(timeout)):
		return qos.Unknown(err)
	}
	return qos.Unknown(fmt.Errorf("%w: %w", deadlineError(timeout), err))
}

// A deadlineError is the cause of a context that ended at an action's timeout. It matches context.DeadlineExceeded.
type deadlineError time.Duration

func (e deadlineError) Error() string { return "timed out after " + time.Duration(e).String() }
func (deadlineError) Unwrap() error   { return context.DeadlineExceeded }
func (deadlineError) Timeout() bool   { return true }

func protect[T any](ctx context.Context, fn func(context.Context) (T, error)) (T, error) {
	return attempt.Protect(ctx, fn)
}

// maxMessage bounds the text of an error in the journal.
const maxMessage = 8 << 10

// Fault classifies err under q. It survives a panic in RetryIf or in the error's own methods, as of a nil pointer.
func Fault(q qos.ActionQos, err error) (fault *engine.Fault) {
	if err == nil {
		return nil
	}
	defer func() {
		if p := recover(); p != nil {
			err := attempt.Unreadable(err, p)
			fault = &engine.Fault{Message: err.Error(), Failure: qos.Failure{Unknown: true}, Err: err}
		}
	}()
	err = attempt.Readable(err)
	message := storableText(cmp.Or(err.Error(), "an error with no message"))
	return &engine.Fault{Message: message, Failure: q.Classify(err), Err: err}
}

func storableText(text string) string {
	return strings.ToValidUTF8(redact.Clip(text, maxMessage), string(utf8.RuneError))
}
