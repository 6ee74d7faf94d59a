package process

import (
	"context"
	"io"
	"time"
)

const (
	// grace is how long a command has to end by itself after it was asked to.
	grace = time.Second
	// drain is how long to wait for output once a command has ended, since a daemon that it started may hold its pipes.
	drain = 250 * time.Millisecond
)

// A Command is a shell line or a list of arguments, and its surroundings. Its standard input is empty.
type Command struct {
	Line string   // for the shell; used if Args is empty
	Args []string // the program and its arguments
	Dir  string
	Env  []string
	// Output receives both output streams, from two goroutines. Nil discards them.
	Output io.Writer
}

// An Exit tells how a command ended.
type Exit struct {
	Code    int    // -1 after a signal
	Signal  string // the name of the signal that killed it, if one did
	Stopped bool   // its context ended first
	Stderr  string // the end of its error output
}

// Run runs c in a process group of its own and waits for it. When ctx ends, the whole group is asked to stop, and
// killed a second later; if this process dies, the group is killed at once. An error means that the command was never started.
func Run(ctx context.Context, c Command) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	cmd := c.prepare()
	var stderr tail
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, c.Env, &stderr
	if c.Output != nil {
		cmd.Stdout, cmd.Stderr = c.Output, io.MultiWriter(&stderr, c.Output)
	}
	finish, err := capture(cmd)
	if err != nil {
		return Exit{}, err
	}
	tether := newTether()
	defer tether.cut()
	if err := tether.start(cmd, len(c.Args) == 0); err != nil {
		finish()
		return Exit{}, err
	}

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // the process state says how it ended
		finish()
	}()
	exit := Exit{Code: -1}
	select {
	case <-ended:
	case <-ctx.Done():
		exit.Stopped = true
		stopGroup(cmd.Process, ended)
		<-ended
	}
	exit.Stderr = stderr.String()
	if state := cmd.ProcessState; state != nil {
		exit.Code, exit.Signal = state.ExitCode(), signalName(state)
	}
	return exit, nil
}
