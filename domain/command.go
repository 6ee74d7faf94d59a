package domain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/adapt"
	"github.com/goapher/goapher/internal/document"
	"github.com/goapher/goapher/internal/process"
	"github.com/goapher/goapher/qos"
)

// Exit codes with a meaning of their own.
const (
	exitNo          = 1
	exitNotApplied  = 75  // EX_TEMPFAIL of sysexits.h
	exitCannotRun   = 126 // from a shell
	exitNotFound    = 127 // from a shell
	exitFirstSignal = 129 // a shell reports a child's death as 128 + the signal
	exitLastSignal  = 192
)

// A command is a shell line or a list of arguments.
type command struct {
	line string
	args []string
}

func commandOperation() shape[operation] {
	line := convert(text(), func(line string) (operation, error) { return newCommand(command{line: line}, line) })
	args := convert(listOf(text()), func(args []string) (operation, error) {
		return newCommand(command{args: args}, strings.Join(args, ""))
	})
	return forked(document.List, args, line)
}

func newCommand(c command, words string) (operation, error) {
	switch {
	case strings.TrimSpace(words) == "":
		return nil, errors.New("the command is empty")
	case strings.ContainsRune(words, 0):
		return nil, errors.New("a command cannot hold a NUL character")
	}
	return c, nil
}

func (c command) perform(ctx context.Context, in setting, s goap.State) (goap.State, error) {
	output, err := c.run(ctx, in, s)
	failed, ok := errors.AsType[*exitError](err)
	switch {
	case !ok:
		return output, err
	case slices.Contains(in.permanentExitCodes, failed.Code):
		return nil, qos.Permanent(err)
	case failed.killed():
		return nil, qos.Unknown(err)
	case failed.Code == exitNotApplied:
		return nil, qos.NotApplied(err)
	}
	return nil, err
}

func (c command) ask(ctx context.Context, in setting, s goap.State) (goap.State, error) {
	output, err := c.run(ctx, in, s)
	failed, ok := errors.AsType[*exitError](err)
	if !ok || failed.killed() || slices.Contains([]int{exitNotApplied, exitCannotRun, exitNotFound}, failed.Code) {
		return output, err
	}
	return nil, &refusal{reason: err, definite: failed.Code == exitNo}
}

// run returns the command's output after exit 0, an *exitError after another exit, and otherwise a classified error.
func (c command) run(ctx context.Context, in setting, s goap.State) (goap.State, error) {
	env, err := environment(graph.CallFrom(ctx), s, c.line+" "+strings.Join(c.args, " "))
	if err != nil {
		return nil, adapt.NeverBegan(err)
	}
	files, err := newExchange(s)
	if err != nil {
		return nil, qos.NotApplied(err)
	}
	defer files.remove()

	exit, err := process.Run(ctx, process.Command{
		Line: c.line, Args: c.args, Dir: in.dir, Env: append(env, files.variables()...), Output: in.output,
	})
	if err != nil {
		return nil, qos.NotApplied(errors.New("cannot start the command: " + err.Error()))
	}
	spendErr := files.reportSpend(ctx)
	switch {
	case exit.Stopped:
		// Whatever its exit code: a script that traps the signal may exit 0 with half of its work done.
		return nil, qos.Unknown(withStderr(interruption(ctx), exit))
	case exit.Code != 0:
		return nil, &exitError{exit}
	}
	output, err := files.output()
	if err = errors.Join(err, spendErr); err != nil {
		return nil, qos.Unknown(fmt.Errorf("the command ran, but %w", err))
	}
	return output, nil
}

// An exitError is a command that ended by itself, but not with 0.
type exitError struct{ process.Exit }

func (e *exitError) Error() string {
	how := fmt.Errorf("exit status %d", e.Code)
	switch {
	case e.Signal != "":
		how = fmt.Errorf("signal: %s", e.Signal)
	case e.killed():
		how = fmt.Errorf("exit status %d (signal %d)", e.Code, e.Code-exitFirstSignal+1)
	}
	return withStderr(how, e.Exit).Error()
}

func (e *exitError) killed() bool {
	return e.Signal != "" || e.Code < 0 || exitFirstSignal <= e.Code && e.Code <= exitLastSignal
}

func withStderr(err error, exit process.Exit) error {
	if exit.Stderr == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, exit.Stderr)
}
