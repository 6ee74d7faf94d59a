//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// A tether kills a command's process group if this process dies first, even by kill -9. Otherwise the command could
// still be at work while a resumed run asks whether it happened.
//
// It is a shell that reads the group's number from a pipe, and then waits for the end of that pipe, which only this
// process holds open.
type tether struct {
	shell *exec.Cmd
	pipe  *os.File
}

// newTether returns one that does nothing where no shell can be started.
func newTether() tether {
	end, pipe, err := os.Pipe()
	if err != nil {
		return tether{}
	}
	defer end.Close()
	shell := exec.Command("/bin/sh", "-c", `read group && { read ended; kill -9 "-$group"; }`)
	shell.SysProcAttr, shell.Env, shell.Stdin = &syscall.SysProcAttr{Setsid: true}, []string{}, end
	if shell.Start() != nil {
		pipe.Close()
		return tether{}
	}
	return tether{shell, pipe}
}

// start starts cmd on the tether. A shell line ties itself before it does anything else. A program can only be tied
// just after it has started.
func (t tether) start(cmd *exec.Cmd, shellLine bool) error {
	switch {
	case t.shell == nil:
		return cmd.Start()
	case shellLine:
		line := &cmd.Args[len(cmd.Args)-1]
		*line, cmd.ExtraFiles = "echo $$ >&3; exec 3>&-; "+*line, []*os.File{t.pipe}
		return cmd.Start()
	}
	err := cmd.Start()
	if err == nil {
		fmt.Fprintln(t.pipe, cmd.Process.Pid)
	}
	return err
}

// cut lets the group be, with any daemon that the command has started.
func (t tether) cut() {
	if t.shell != nil {
		_ = t.shell.Process.Kill()
		_ = t.shell.Wait()
		t.pipe.Close()
	}
}
