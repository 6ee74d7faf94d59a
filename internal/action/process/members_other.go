//go:build unix && !linux

package process

import (
	"os/exec"
	"strconv"
	"strings"
)

// membersOf returns the live processes of a session.
func membersOf(session int) ([]int, error) {
	list, err := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "stat=").Output()
	var members []int
	for line := range strings.Lines(string(list)) {
		fields := strings.Fields(line)
		if len(fields) != 2 || strings.HasPrefix(fields[1], "Z") {
			continue
		}
		if pid, err := strconv.Atoi(fields[0]); err == nil && inSession(pid, session) {
			members = append(members, pid)
		}
	}
	return members, err
}
