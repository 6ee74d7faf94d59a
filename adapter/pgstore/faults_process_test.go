//go:build unix

package pgstore_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A replica is a process that does runReplica.
type replica struct {
	t        testing.TB
	name     string
	cmd      *exec.Cmd
	requests io.WriteCloser
	exited   chan struct{}
	// These say what the test has done to it.
	frozen, unreachable, ended bool
}

// startReplica fails the test if the process ends by itself, as it does at a data race.
func startReplica(t testing.TB, cfg replicaConfig) *replica {
	t.Helper()
	settings, err := json.Marshal(cfg)
	require.NoError(t, err)
	binary, err := os.Executable()
	require.NoError(t, err)

	var log bytes.Buffer
	r := &replica{t: t, name: cfg.Name, cmd: exec.Command(binary), exited: make(chan struct{})}
	r.cmd.Env = append(os.Environ(), replicaVariable+"="+string(settings), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	r.cmd.Stderr = &log
	r.requests, err = r.cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, r.cmd.Start())
	go func() {
		defer close(r.exited)
		_ = r.cmd.Wait() // ProcessState says how it ended
	}()
	t.Cleanup(func() {
		if !r.ended {
			r.kill()
		}
		if t.Failed() && log.Len() > 0 {
			t.Logf("replica %s logged:\n%s", r.name, &log)
		}
	})
	return r
}

func (r *replica) send(req request) {
	require.NoError(r.t, json.NewEncoder(r.requests).Encode(req), "replica %s", r.name)
}

func (r *replica) kill() {
	_ = r.cmd.Process.Kill() // it may have ended by itself
	<-r.exited
	r.ended = true
	assert.Equal(r.t, "signal: killed", r.cmd.ProcessState.String(), "replica %s", r.name)
}

func (r *replica) freeze() {
	require.NoError(r.t, r.cmd.Process.Signal(syscall.SIGSTOP))
	r.frozen = true
}

func (r *replica) thaw() {
	require.NoError(r.t, r.cmd.Process.Signal(syscall.SIGCONT))
	r.frozen = false
}

// drain returns when the replica has stopped in good order, and so has written all that it ever will.
func (r *replica) drain() {
	require.NoError(r.t, r.requests.Close())
	select {
	case <-r.exited:
	case <-time.After(patience):
		require.FailNow(r.t, "a replica does not stop", r.name)
	}
	r.ended = true
	assert.True(r.t, r.cmd.ProcessState.Success(), "replica %s: %s", r.name, r.cmd.ProcessState)
}
