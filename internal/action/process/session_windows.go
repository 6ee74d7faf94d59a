package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// prepare prefers a POSIX shell, such as Git's, so that one file works everywhere.
func (c Command) prepare() *exec.Cmd {
	attributes := &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	args := c.Args
	if len(args) == 0 {
		args = []string{"sh", "-c", c.Line}
		if _, err := exec.LookPath("sh"); err != nil {
			// cmd.exe has quoting rules of its own, so it gets the line as it was written.
			args, attributes.CmdLine = []string{"cmd.exe"}, `cmd.exe /d /s /c "`+c.Line+`"`
		}
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.SysProcAttr = attributes
	return cmd
}

// stopSession ends leader and its descendants at once. If taskkill cannot, at least the leader goes.
func stopSession(leader *os.Process, _ time.Duration, ended <-chan struct{}) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	select {
	case <-ended:
	case <-time.After(killWait):
		_ = leader.Kill()
	}
}

// lingers is false, since Windows does not say what a process that has ended left behind.
func lingers(*os.Process) bool { return false }

// signalName recognises the status codes with which Windows reports a crash or a Ctrl-C.
func signalName(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code>>28 == 0xC {
		return "exception 0x" + strconv.FormatUint(uint64(code), 16)
	}
	return ""
}
