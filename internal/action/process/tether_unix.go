//go:build unix

package process

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

//go:embed tether.sh
var tetherScript string

// A tether stops a command's session and removes its folder if this process dies first, even by kill -9. Otherwise the
// command could still be at work while a resumed run asks whether it happened.
//
// It is a shell that reads the session's number from a pipe, and then waits for the end of that pipe, which only this
// process holds open.
type tether struct {
	shell *exec.Cmd
	pipe  *os.File
	claim *os.File // nil where the folder cannot be locked
}

// newTether returns one that does nothing where no shell can be started.
func newTether(folder string) tether {
	end, pipe, err := os.Pipe()
	if err != nil {
		return tether{}
	}
	defer end.Close()
	// Its arguments say nothing, or a pkill -f that is aimed at goapher or at a sleep would take the tether too.
	shell := exec.Command("/bin/sh", "-c", `eval "$script"`)
	shell.SysProcAttr, shell.Stdin, shell.Dir = &syscall.SysProcAttr{Setsid: true}, end, "/"
	shell.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "script=" + tetherScript, "folder=" + folder}
	claim, watch := lockFolder(folder)
	if watch != nil {
		defer watch.Close()
		shell.ExtraFiles = []*os.File{watch}
	}
	if shell.Start() != nil {
		pipe.Close()
		return tether{claim: claim}
	}
	return tether{shell, pipe, claim}
}

// start starts cmd on the tether. A shell line ties itself before it does anything else. A program can only be tied
// just after it has started.
func (t tether) start(cmd *exec.Cmd, c Command) error {
	grace := fmt.Sprintf("%.3f", c.Grace.Seconds())
	switch {
	case t.shell == nil:
		return cmd.Start()
	case len(c.Args) == 0:
		line := &cmd.Args[len(cmd.Args)-1]
		*line, cmd.ExtraFiles = "echo $$ "+grace+" >&3; exec 3>&-; "+*line, []*os.File{t.pipe}
		return cmd.Start()
	}
	err := cmd.Start()
	if err == nil {
		fmt.Fprintln(t.pipe, cmd.Process.Pid, grace)
	}
	return err
}

// release lets the session be, with any daemon that the command has started.
func (t tether) release() {
	if t.shell != nil {
		fmt.Fprintln(t.pipe)
	}
}

// cut ends the tether.
func (t tether) cut() {
	if t.shell != nil {
		_ = t.shell.Process.Kill()
		_ = t.shell.Wait()
		t.pipe.Close()
	}
	if t.claim != nil {
		t.claim.Close()
	}
}
