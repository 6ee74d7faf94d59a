//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

func (c Command) prepare() *exec.Cmd {
	args := c.Args
	if len(args) == 0 {
		args = []string{"/bin/sh", "-c", c.Line}
	}
	cmd := exec.Command(args[0], args[1:]...)
	// A session, not just a group: a password prompt then fails at once, where a background group would hang on it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// stopGroup ends the group that leader heads. Signals fail only when nobody is left to receive them.
func stopGroup(leader *os.Process, ended <-chan struct{}) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGTERM)
	select {
	case <-ended:
	case <-time.After(grace):
	}
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal().String()
	}
	return ""
}
