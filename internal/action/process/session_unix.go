//go:build unix

package process

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func (c Command) prepare() *exec.Cmd {
	args := c.Args
	if len(args) == 0 {
		args = []string{"/bin/sh", "-c", c.Line}
	}
	cmd := exec.Command(args[0], args[1:]...)
	// A session, not just a group: a password prompt then fails at once, where a background group would hang on it.
	// It also holds the children that move to a group of their own, as timeout(1) does.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// stopSession ends every process in the session that leader began. SIGTERM is sent only once, since many programs take
// a second one as an order to skip their clean-up.
func stopSession(leader *os.Process, grace time.Duration, _ <-chan struct{}) {
	signal := func(groups []int, sig syscall.Signal) {
		for _, group := range groups {
			_ = syscall.Kill(-group, sig) // a group that cannot be signalled is still there at the next look
		}
	}
	signal(groupsOf(leader.Pid), syscall.SIGTERM)
	if !awaitEmpty(leader.Pid, grace, func([]int) {}) {
		awaitEmpty(leader.Pid, killWait, func(groups []int) { signal(groups, syscall.SIGKILL) })
	}
}

// awaitEmpty reports whether a session empties within the limit. Each time that it finds groups left, it calls found.
func awaitEmpty(session int, limit time.Duration, found func(groups []int)) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, poll) {
		groups := groupsOf(session)
		if len(groups) == 0 {
			return true
		}
		found(groups)
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		time.Sleep(min(pause, left))
	}
}

// lingers reports whether a process is left in the session that leader began.
func lingers(leader *os.Process) bool { return len(groupsOf(leader.Pid)) > 0 }

// groupsOf returns the process groups of a session that have a live member. Where processes cannot be listed, it knows
// only of the leader's group.
func groupsOf(session int) []int {
	var groups []int
	// A list misses the child of a process that forks and exits while it is read, so an empty one is read again.
	for look := 0; look < 2 && len(groups) == 0; look++ {
		members, err := membersOf(session)
		if err != nil && syscall.Kill(-session, 0) != syscall.ESRCH {
			return []int{session}
		}
		for _, pid := range members {
			if group, err := unix.Getpgid(pid); err == nil && group > 1 && !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

func inSession(pid, session int) bool {
	own, err := unix.Getsid(pid)
	return err == nil && own == session
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal().String()
	}
	return ""
}
