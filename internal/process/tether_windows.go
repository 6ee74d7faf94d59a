package process

import "os/exec"

// A tether does nothing on Windows: a command outlives a goapher that is killed.
type tether struct{}

func newTether() tether                          { return tether{} }
func (tether) start(cmd *exec.Cmd, _ bool) error { return cmd.Start() }
func (tether) cut()                              {}
