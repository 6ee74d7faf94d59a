package postgrestest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Round robin makes a client change its server connection as often as it can, which shows any reliance on a session.
const bouncerConfig = `[databases]
postgres = host=%s port=%s user=postgres
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
max_client_conn = 500
`

// PgBouncer starts PgBouncer in transaction mode in front of the server until the test ends, and returns its connection string.
func (s *Server) PgBouncer(t testing.TB) (url string) {
	t.Helper()
	program := findProgram(t, "pgbouncer", "/usr/sbin", "pgbouncer")
	folder := newFolder(t)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })

	address := freeAddress(t)
	serverHost, serverPort, _ := net.SplitHostPort(s.address)
	host, port, _ := net.SplitHostPort(address)
	config := filepath.Join(folder, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, bouncerConfig, serverHost, serverPort, host, port), 0o644))

	bouncer := startProcess(t, command(t, folder, program, config), "process up")
	t.Cleanup(func() { bouncer.stop(syscall.SIGKILL) })
	return URL(address)
}
