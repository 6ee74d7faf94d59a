package actionspec

import (
	"context"
	"errors"
)

// Interruption says why a context that has ended did.
func Interruption(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return context.Cause(ctx) // it names the timeout
	}
	return interruptedError{}
}

// An interruptedError is context.Canceled in the words of someone who pressed Ctrl-C.
type interruptedError struct{}

func (interruptedError) Error() string { return "interrupted" }
func (interruptedError) Unwrap() error { return context.Canceled }
