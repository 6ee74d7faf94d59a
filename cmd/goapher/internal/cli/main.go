package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/internal/text/printable"
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int //nolint:errname // it reads as what it is at the places that return it

//nolint:errname // as above
const (
	exitNotReached exitStatus = 1
	exitBadInput   exitStatus = 2
	exitSuspended  exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// app is what the commands of one invocation share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	interrupted    <-chan struct{}
	mcpSessions    mcptools.Pool
	json           bool // --json was given
	printed        bool // the result is on stdout
}

// Main runs the command line and returns its exit status. The first interrupt stops the work cleanly, and a second one
// ends the process.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := interruptible()
	defer stop()

	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, interrupted: ctx.Done()}
	defer a.mcpSessions.Close()
	return int(a.execute(ctx, a.root(), args))
}

func (a *app) execute(ctx context.Context, root *cobra.Command, args []string) (status exitStatus) {
	defer func() {
		if cause := recover(); cause != nil {
			a.fail(args, fmt.Errorf("internal error, please report it: %v", cause))
			status = exitNotReached
		}
	}()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err != nil && !errors.As(err, &status) {
		a.fail(args, err)
		return exitBadInput
	}
	return status
}

// fail reports an error. The arguments say whether JSON is wanted, since the flags may not have been parsed that far.
func (a *app) fail(args []string, err error) {
	message := hidePasswordsOf(args, strings.TrimSpace(strings.ReplaceAll(err.Error(), "\n\t", "\n  ")))
	problems := problemsIn(err)
	for i, p := range problems {
		problems[i].File = hidePasswordsOf(args, p.File)
	}
	if len(problems) == 0 {
		fmt.Fprint(a.stderr, "goapher: ")
	}
	fmt.Fprintln(a.stderr, printable.Lines(message))

	if !a.printed && (a.json || slices.Contains(args, "--json") || slices.Contains(args, "--json=true")) {
		_ = writeJSON(a.stdout, errorReport{Status: "error", Error: message, Problems: problems}) // stderr has it too
	}
}

func withUsageHint(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see %s --help)", err, cmd.UseLine(), cmd.CommandPath())
}
