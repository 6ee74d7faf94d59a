package process

import "os/exec"

// capture leaves the pipes to package exec, since those of Windows take no deadline.
func capture(cmd *exec.Cmd) (finish func(), err error) {
	cmd.WaitDelay = drain
	return func() {}, nil
}
