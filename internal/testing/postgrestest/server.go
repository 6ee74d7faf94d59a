package postgrestest

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// hostRules let the role postgres in without a password, and no other.
const hostRules = `host all postgres 127.0.0.1/32 trust
host all all 127.0.0.1/32 scram-sha-256
`

// Server is a PostgreSQL server on the loopback interface. The role postgres is trusted, and any other needs its password.
type Server struct {
	bin, data, address string
	fsync              bool
	process            *process // nil while it is stopped
	schemas            atomic.Int64
}

// Option changes how a server is started.
type Option func(*Server)

// WithFsync makes a commit wait for the disk, as it does in production. [Server.Crash] loses no commit without it either.
func WithFsync() Option { return func(s *Server) { s.fsync = true } }

// Start returns a new server, which stops and is removed when the test ends.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	s := &Server{}
	for _, option := range options {
		option(s)
	}
	t.Cleanup(s.remove)
	s.create(t)
	return s
}

func (s *Server) create(t testing.TB) {
	t.Helper()
	s.bin = filepath.Dir(findProgram(t, "initdb", "/usr/lib/postgresql/*/bin", "postgresql"))
	s.data = newFolder(t)
	s.address = freeAddress(t)
	initdb := command(t, s.data, filepath.Join(s.bin, "initdb"),
		"-D", s.data, "--username=postgres", "--auth=trust", "--no-sync", "--locale=C", "--encoding=UTF8")
	output, err := initdb.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.WriteFile(filepath.Join(s.data, "pg_hba.conf"), []byte(hostRules), 0o600))
	s.Restart(t)
}

func (s *Server) remove() {
	s.Crash() // the data is not needed again
	_ = os.RemoveAll(s.data)
}

// Address returns the server's host and port.
func (s *Server) Address() string { return s.address }

// URL returns the connection string for the role postgres.
func (s *Server) URL() string { return URL(s.address) }

// URL returns the connection string for the server at address, or for a proxy in front of it.
func URL(address string) string {
	return "postgres://postgres@" + address + "/postgres?sslmode=disable"
}

// Schema returns a name that it has not returned before. It does not create the schema.
func (s *Server) Schema() string { return fmt.Sprintf("test_%d", s.schemas.Add(1)) }

// Exec runs sql as the role postgres, on a connection of its own. Without arguments, sql may hold several statements.
func (s *Server) Exec(t testing.TB, sql string, args ...any) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // a cleanup may call it
	conn, err := pgx.Connect(ctx, s.URL())
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql, args...)
	require.NoError(t, err)
}

// Stop is a fast shutdown: the server ends its sessions with an error, and writes a checkpoint.
func (s *Server) Stop() { s.stop(syscall.SIGINT) }

// Crash is an immediate shutdown: the next start recovers from the write-ahead log.
func (s *Server) Crash() { s.stop(syscall.SIGQUIT) }

func (s *Server) stop(signal os.Signal) {
	if s.process != nil {
		s.process.stop(signal)
		s.process = nil
	}
}

// Restart stops the server if it is running, and starts it on the same port with the same data.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop()
	host, port, _ := net.SplitHostPort(s.address)
	postgres := command(t, s.data, filepath.Join(s.bin, "postgres"),
		"-D", s.data, "-h", host, "-p", port, "-k", "", "-c", fmt.Sprintf("fsync=%t", s.fsync), "-c", "max_connections=200")
	s.process = startProcess(t, postgres, "ready to accept connections")
}
