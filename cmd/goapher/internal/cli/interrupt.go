package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// insistAfter is how long after the first interrupt a second one ends the process: by then every command is killed.
const insistAfter = 1500 * time.Millisecond

// interruptible returns a context that ends at the first signal to stop.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // listening for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(insistAfter, stop) })
	return ctx, stop
}

// unlessInterrupted waits for work that takes no context and is safe to abandon, such as reading a file or stdin.
func unlessInterrupted[T any](a *app, work func() (T, error)) (T, error) {
	var (
		value, none T
		err         error
	)
	panicked := make(chan any, 1)
	go func() {
		defer func() { panicked <- recover() }()
		value, err = work()
	}()
	select {
	case cause := <-panicked:
		if cause != nil {
			panic(cause) // where execute can report it
		}
		return value, err
	case <-a.interrupted:
		page{a.stderr}.linef("interrupted")
		return none, exitNotReached
	}
}

// outliveReaders keeps a write to a closed stdout or stderr from ending the process, until stop is called.
func outliveReaders() (stop func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	return func() { signal.Stop(broken) }
}
