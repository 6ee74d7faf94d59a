package process

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"
)

const (
	// StopTime is how much longer than its Grace a command may take to stop, with time to spare.
	StopTime = 4 * time.Second
	// killWait is how long to wait for processes to go after SIGKILL. Those of another user never get it.
	killWait = 2 * time.Second
	// drain is how long to wait for output once a command has ended, since a daemon that it started may hold its pipes.
	drain = 250 * time.Millisecond
	// poll is the longest pause between two looks at processes that are not our children.
	poll = 50 * time.Millisecond
)

// A Command is a shell line or a list of arguments, and its surroundings. Its standard input is empty.
type Command struct {
	Line string   // for the shell; used if Args is empty
	Args []string // the program and its arguments
	Dir  string
	Env  []string
	// Grace is the time from SIGTERM to SIGKILL.
	Grace time.Duration
	// Output receives both output streams, from two goroutines. Nil discards them.
	Output io.Writer
	// Filter, if set, is put before all that receives an output stream, and is closed at the end of that stream.
	Filter func(io.Writer) io.WriteCloser
}

// An Exit tells how a command ended.
type Exit struct {
	Code    int    // -1 after a signal
	Signal  string // the name of the signal that killed it, if one did
	Stopped bool   // its context ended first
	// Lingering says that a process of its session is still running.
	Lingering bool
	// Tail is the end of its error output or, if it had none, of its standard output.
	Tail string
}

// Run runs c in a session of its own and waits for it. When ctx ends or this process dies, every process of that session
// is asked to stop, and killed after c.Grace. After a command that ends by itself, nothing is killed.
//
// An error means that the command was never started.
func (w *Workspace) Run(ctx context.Context, c Command) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	cmd := c.prepare()
	stdout, stderr := c.newStream(), c.newStream()
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, stdout.in, stderr.in
	finish, err := capture(cmd)
	if err != nil {
		return Exit{}, err
	}
	finish = sync.OnceFunc(finish)
	defer w.tether.release()
	if err := w.tether.start(cmd, c); err != nil {
		finish()
		return Exit{}, err
	}

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // the process state says how it ended
	}()
	exit := Exit{Code: -1}
	select {
	case <-ended:
		finish()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		exit.Stopped = true
		stopSession(cmd.Process, c.Grace, ended)
		<-ended
		finish()
	}
	exit.Tail, exit.Lingering = cmp.Or(stderr.end(), stdout.end()), lingers(cmd.Process)
	if state := cmd.ProcessState; state != nil {
		exit.Code, exit.Signal = state.ExitCode(), signalName(state)
	}
	return exit, nil
}

// A stream is one of the two outputs of a command.
type stream struct {
	in     io.Writer
	filter io.WriteCloser // nil without one
	tail   tail
}

func (c Command) newStream() *stream {
	s := &stream{}
	s.in = &s.tail
	if c.Output != nil {
		s.in = io.MultiWriter(&s.tail, c.Output)
	}
	if c.Filter != nil {
		s.filter = c.Filter(s.in)
		s.in = s.filter
	}
	return s
}

// end closes the stream, and returns the last that it carried.
func (s *stream) end() string {
	if s.filter != nil {
		_ = s.filter.Close() // only Output can fail, and the tail comes before it
	}
	return s.tail.String()
}
