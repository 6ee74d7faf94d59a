package process

import (
	"context"
	"os/exec"
)

// A tether does nothing on Windows: a command and its folder outlive a goapher that is killed.
type tether struct{}

func newTether(string) tether                       { return tether{} }
func (tether) start(cmd *exec.Cmd, _ Command) error { return cmd.Start() }
func (tether) release()                             {}
func (tether) cut()                                 {}

// AwaitOrphans returns at once, since no tether stops the commands of a process that has died.
func AwaitOrphans(context.Context, string) error { return nil }
