package attempt

import (
	"fmt"
	"reflect"
	"runtime/debug"
)

// Readable returns err, unless it is or wraps a nil pointer, or panics when it is printed or unwrapped. In its place
// comes an unknown outcome: a function that returns a nil pointer as its error has most likely succeeded.
func Readable(err error) (readable error) {
	if err == nil {
		return nil
	}
	defer func() {
		if p := recover(); p != nil {
			readable = Unreadable(err, p)
		}
	}()
	if link := nilPointerIn(err); link != nil {
		return &UnknownError{fmt.Errorf("%san error of type %T could not be read: it is a nil pointer; return a plain nil for success", preamble(err), link)}
	}
	_ = err.Error()
	return err
}

// preamble returns what an error that wraps a nil pointer says itself, if it can say anything.
func preamble(err error) (text string) {
	defer func() { _ = recover() }()
	return err.Error() + ": "
}

// Unreadable returns the error that stands for err, after the panic p in reading it.
func Unreadable(err error, p any) error {
	return &UnknownError{fmt.Errorf("an error of type %T could not be read: %w", err, &PanicError{p, debug.Stack()})}
}

//nolint:errorlint // This is the walk down the chain: it looks at one link at a time.
func nilPointerIn(err error) error {
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() {
		return err
	}
	switch wrapper := err.(type) {
	case interface{ Unwrap() error }:
		return nilPointerIn(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			if link := nilPointerIn(inner); link != nil {
				return link
			}
		}
	}
	return nil
}
