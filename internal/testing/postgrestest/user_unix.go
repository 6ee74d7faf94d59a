//go:build unix

package postgrestest

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody is the conventional id of the user, and the group, with no rights.
const nobody = 65534

// dropRoot gives cmd and its folder to an ordinary user if the test runs as root, as which PostgreSQL refuses to run.
func dropRoot(cmd *exec.Cmd, folder string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(folder, nobody, nobody)
}
