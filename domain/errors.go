package domain

import (
	"errors"
	"fmt"

	"github.com/goapher/goapher/internal/text/printable"
)

// maxProblems is the number of problems that are spelled out. The rest are only counted.
const maxProblems = 100

// An Error is one problem in a domain file. [Load] and [Parse] join all that they find with [errors.Join].
type Error struct {
	File string
	Line int // 0 if the problem concerns the whole file
	Err  error
}

// Error returns "file:line: problem", on one line and free of control characters.
func (e *Error) Error() string {
	if e.Line == 0 {
		return printable.Line(fmt.Sprintf("%s: %v", e.File, e.Err))
	}
	return printable.Line(fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err))
}

func (e *Error) Unwrap() error { return e.Err }

// err joins the problems in the order of each file.
func (d *decoder) err() error {
	byLine(d.problems)
	var errs []error
	for _, problem := range d.problems {
		errs = append(errs, problem)
	}
	if more := d.found - len(d.problems); more > 0 {
		errs = append(errs, &Error{File: d.file, Err: fmt.Errorf("and %d more problems", more)})
	}
	return errors.Join(errs...)
}
