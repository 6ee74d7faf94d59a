// Package postgrestest starts a throwaway PostgreSQL server for a test.
package postgrestest

import (
	"bufio"
	"context"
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

// Start returns the address of a new server on the loopback interface, which stops and is removed when the test ends.
// Without PostgreSQL it skips the test, or fails it if CI is set.
func Start(t testing.TB) (address string) {
	t.Helper()
	bin := programFolder()
	if bin == "" {
		require.Empty(t, os.Getenv("CI"), "PostgreSQL is not installed")
		t.Skip("needs PostgreSQL: initdb on PATH, or Debian's package postgresql")
	}
	// The server may run as another user, who cannot enter the folder above t.TempDir.
	data, err := os.MkdirTemp("", "postgres") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(data) })
	command := func(ctx context.Context, program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, filepath.Join(bin, program), append([]string{"-D", data}, args...)...)
		cmd.Dir = data
		require.NoError(t, dropRoot(cmd, data))
		return cmd
	}
	output, err := command(t.Context(), "initdb", "--username=postgres", "--auth=trust", "--no-sync", "--locale=C", "--encoding=UTF8").CombinedOutput()
	require.NoError(t, err, "%s", output)

	address = freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	// It outlives the test's context, so that the cleanups of its clients still find it.
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	server := command(ctx, "postgres", "-h", host, "-p", port, "-k", "", "-F")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // a fast shutdown
	server.WaitDelay = 10 * time.Second
	log, err := server.StderrPipe()
	require.NoError(t, err)
	t.Cleanup(func() {
		stop()
		_ = server.Wait() // it reports the signal
	})
	require.NoError(t, server.Start())

	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would block the server
			return address
		}
		said.WriteString(lines.Text() + "\n")
	}
	require.FailNow(t, "PostgreSQL did not start", said.String())
	return ""
}

// URL returns the connection string for the server at address, or for a proxy in front of it.
func URL(address string) string {
	return "postgres://postgres@" + address + "/postgres?sslmode=disable"
}

// programFolder looks on PATH, and then where Debian keeps each version.
func programFolder() string {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is valid
	if len(found) == 0 {
		return ""
	}
	return filepath.Dir(found[len(found)-1])
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
