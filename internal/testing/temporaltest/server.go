// Package temporaltest starts a real Temporal server on this machine. Only tests use it.
package temporaltest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/goapher/goapher/internal/action/process"
)

// OtherNamespace exists beside the default one.
const OtherNamespace = "other"

// Server is started by the first test that asks for it. The zero value works.
type Server struct {
	// Settings are further values of the server's dynamic configuration, as KEY=JSON.
	Settings []string

	once    sync.Once
	address string
	client  client.Client
	err     error
	stop    func()
}

// Address returns where the server listens. Without the program, it skips the test or, where CI is set, fails it.
func (s *Server) Address(tb testing.TB) string {
	tb.Helper()
	if _, err := exec.LookPath("temporal"); err != nil && os.Getenv("CI") == "" {
		tb.Skip("needs a Temporal server: put the program temporal on PATH")
	}
	s.once.Do(func() { s.err = s.start() })
	require.NoError(tb, s.err, "start a Temporal server")
	return s.address
}

// Client returns a client of the server, as Address does its address.
func (s *Server) Client(tb testing.TB) client.Client {
	tb.Helper()
	s.Address(tb)
	return s.client
}

// Stop stops the server, if it was started. It also dies with this process.
func (s *Server) Stop() {
	if s.client != nil {
		s.client.Close()
	}
	if s.stop != nil {
		s.stop()
	}
}

func (s *Server) start() error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	s.address = "127.0.0.1:" + port
	args := []string{
		"temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--namespace", OtherNamespace,
		"--log-level", "error", "--disable-config-file", "--disable-config-env",
	}
	for _, setting := range append([]string{"frontend.enableServerVersionCheck=false"}, s.Settings...) {
		args = append(args, "--dynamic-config-value", setting)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		exit, err := process.Run(ctx, process.Command{Grace: time.Second, Args: args})
		cancel(errors.Join(err, fmt.Errorf("the server has ended: %s", exit.Tail)))
	})
	s.stop = func() {
		cancel(nil)
		running.Wait()
	}
	return s.await(ctx)
}

func (s *Server) await(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if s.client, err = client.NewLazyClient(Options(s.address)); err != nil {
		return err
	}
	for ctx.Err() == nil {
		var dialer net.Dialer
		conn, err := dialer.DialContext(ctx, "tcp", s.address)
		if err == nil {
			_ = conn.Close() // it only shows that the port is open
			if _, err = s.client.CheckHealth(ctx, nil); err == nil {
				return nil
			}
		}
		time.Sleep(50 * time.Millisecond)
	}
	return context.Cause(ctx)
}

// Options are those of a client that logs nothing.
func Options(address string) client.Options {
	return client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))}
}

// FreePort returns a port of the loopback interface on which nothing listened a moment ago.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
