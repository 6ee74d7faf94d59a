package domain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/process"
	"github.com/goapher/goapher/internal/action/tracing"
	"github.com/goapher/goapher/internal/text/document"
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

func (c command) perform(ctx context.Context, in operationContext, s goap.State) (goap.State, error) {
	output, err := c.run(ctx, in, s)
	ended, ok := errors.AsType[*exitError](err)
	if !ok {
		return output, err
	}
	switch o, named := in.onExit[ended.Code]; {
	case named:
		return nil, o.failure().Mark(err)
	case ended.killed():
		return nil, qos.Unknown(err)
	case ended.Code == exitNotApplied:
		return nil, qos.NotApplied(err)
	}
	return nil, err
}

func (c command) ask(ctx context.Context, in operationContext, s goap.State) (goap.State, error) {
	output, err := c.run(ctx, in, s)
	ended, ok := errors.AsType[*exitError](err)
	if !ok || ended.killed() || slices.Contains([]int{exitNotApplied, exitCannotRun, exitNotFound}, ended.Code) {
		return output, err
	}
	return nil, &refusal{reason: err, definite: ended.Code == exitNo}
}

// run returns the command's output after an exit that means success, an *exitError after another exit, and otherwise a
// classified error.
func (c command) run(ctx context.Context, in operationContext, s goap.State) (goap.State, error) {
	call := graph.CallFrom(ctx)
	env, err := environment(call, graph.ItemsFrom(ctx), s, c.text())
	if err != nil {
		return nil, actionspec.NeverBegan(err)
	}
	env = append(env, budgetVariables(graph.BudgetLeft(ctx))...)
	if parent := tracing.Parent(ctx); parent != "" {
		env = append(env, "TRACEPARENT="+parent)
	}
	files, err := newExchange(jobName(in.dir, call), s, in.secrets.masker())
	if err != nil {
		return nil, qos.NotApplied(err)
	}
	defer files.Close()

	program := process.Command{
		Line: c.line, Args: c.args, Dir: in.dir, Env: append(env, files.variables()...), Grace: in.killGrace, Output: outputOf(ctx, in.output),
	}
	if len(c.args) == 0 && len(in.shell) > 0 {
		program.Args = append(slices.Clone(in.shell), c.line)
	}
	if !files.masker.Empty() {
		program.Filter = files.masker.Writer
	}
	exit, err := files.Run(ctx, program)
	if err != nil {
		return nil, qos.NotApplied(errors.New("cannot start the command: " + err.Error()))
	}
	output, err := resultOf(ctx, exit, files, in.onExit)
	if err != nil && exit.Lingering {
		return nil, lingeringError{err}
	}
	return output, err
}

// outputOf returns where a command's output goes: to the call's log, and to whoever watches.
func outputOf(ctx context.Context, watcher io.Writer) io.Writer {
	if labelled, ok := watcher.(interface{ Of(action string) io.Writer }); ok {
		watcher = labelled.Of(graph.CallFrom(ctx).Action)
	}
	return io.MultiWriter(graph.Log(ctx), cmp.Or(watcher, io.Discard))
}

func (c command) text() string { return c.line + " " + strings.Join(c.args, " ") }

// resultOf reads what a command that has ended left behind.
func resultOf(ctx context.Context, exit process.Exit, files exchange, onExit outcomes) (goap.State, error) {
	spendErr := files.reportSpend(ctx)
	switch o, named := onExit[exit.Code]; {
	case exit.Stopped:
		// Whatever its exit code: a script that traps the signal may exit 0 with half of its work done.
		return nil, qos.Unknown(withTail(actionspec.Interruption(ctx), exit))
	case named && o != succeeded, !named && exit.Code != 0:
		return nil, &exitError{exit}
	}
	output, err := files.output()
	if err = errors.Join(err, spendErr); err != nil {
		return nil, qos.Unknown(fmt.Errorf("the command ran, but %w", err))
	}
	return output, nil
}

// A lingeringError is the failure of a command that has left a process at work, which may yet do what was asked.
type lingeringError struct{ error }

func (e lingeringError) Unwrap() error { return e.error }

// StillRunning tells a run that it is too early to ask whether the action happened.
func (lingeringError) StillRunning() bool { return true }

// An exitError is a command that ended by itself, with a code that does not mean success.
type exitError struct{ process.Exit }

func (e *exitError) Error() string {
	how := fmt.Errorf("exit status %d", e.Code)
	switch {
	case e.Signal != "":
		how = fmt.Errorf("signal: %s", e.Signal)
	case e.killed():
		how = fmt.Errorf("exit status %d (signal %d)", e.Code, e.Code-exitFirstSignal+1)
	}
	return withTail(how, e.Exit).Error()
}

func (e *exitError) killed() bool {
	return e.Signal != "" || e.Code < 0 || exitFirstSignal <= e.Code && e.Code <= exitLastSignal
}

func withTail(err error, exit process.Exit) error {
	if exit.Tail == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, exit.Tail)
}
