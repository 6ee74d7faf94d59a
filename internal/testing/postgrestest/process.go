package postgrestest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A process is a server program that is running.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// startProcess returns when cmd has logged a line that contains ready.
func startProcess(t testing.TB, cmd *exec.Cmd, ready string) *process {
	t.Helper()
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), ready) {
			p := &process{cmd: cmd, exited: make(chan struct{})}
			go func() {
				defer close(p.exited)
				_, _ = io.Copy(io.Discard, log) // a full pipe would block the server
				_ = cmd.Wait()                  // it reports the signal
			}()
			return p
		}
		said.WriteString(lines.Text() + "\n")
	}
	require.FailNow(t, cmd.Path+" did not start", "%v\n%s", cmd.Wait(), &said)
	return nil
}

// stop returns when the process has exited. It kills one that does not heed the signal.
func (p *process) stop(signal os.Signal) {
	if p.cmd.Process.Signal(signal) == nil {
		select {
		case <-p.exited:
		case <-time.After(time.Minute):
		}
	}
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// command runs a program in a folder that it may write to.
func command(t testing.TB, folder, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program, args...) // it outlives the test's context, for the cleanups of its clients
	cmd.Dir = folder
	require.NoError(t, dropRoot(cmd, folder))
	return cmd
}

// findProgram looks on PATH, and then in the last of the folders where Debian's package puts it.
func findProgram(t testing.TB, name, folders, debianPackage string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	found, err := filepath.Glob(filepath.Join(folders, name))
	require.NoError(t, err)
	if len(found) == 0 {
		require.Empty(t, os.Getenv("CI"), "%s is not installed", debianPackage)
		t.Skipf("needs %s on PATH, or Debian's package %s", name, debianPackage)
	}
	return found[len(found)-1]
}

// newFolder stands in for t.TempDir: a server may run as another user, who cannot enter the folder above that.
func newFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "postgres") //nolint:usetesting // see above
	require.NoError(t, err)
	return folder
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
