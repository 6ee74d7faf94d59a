package process

import (
	"os"
	"strconv"
	"strings"
)

// membersOf returns the live processes of a session.
func membersOf(session int) ([]int, error) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		return nil, err // /proc is not mounted
	}
	names, err := namesIn("/proc")
	var members []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && inSession(pid, session) && !dead(name) {
			members = append(members, pid)
		}
	}
	return members, err
}

// dead reports a process that has gone or is a zombie, which in a container may never be reaped. One whose first thread
// has ended shows as a zombie too, while its other threads work on.
func dead(pid string) bool {
	const state, threads = 0, 17 // among the fields that follow the name; see proc_pid_stat(5)
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return true
	}
	text := string(stat)
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	return len(fields) > threads && fields[state] == "Z" && (fields[threads] == "0" || fields[threads] == "1")
}
