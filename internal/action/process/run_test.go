//go:build unix

package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExitTellsHowACommandEnded(t *testing.T) {
	for line, want := range map[string]Exit{
		"cat":                           {},
		"echo out; echo no >&2; exit 3": {Code: 3, Tail: "no"},
		"echo out; echo >&2; exit 3":    {Code: 3, Tail: "out"},
		"kill -9 $$":                    {Code: -1, Signal: "killed"},
	} {
		exit, err := Run(t.Context(), Command{Line: line})
		assert.NoError(t, err)
		assert.Equal(t, want, exit, line)
	}
}

func TestOnlyTheEndOfLongErrorOutputIsKept(t *testing.T) {
	exit, err := Run(t.Context(), Command{Line: "printf '%0100000d end' 0 >&2"})
	require.NoError(t, err)
	assert.Equal(t, "…"+strings.Repeat("0", tailSize-4)+" end", exit.Tail)
}

func TestNothingStartsAfterTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	_, err := Run(ctx, Command{Line: "echo > ran", Dir: dir})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoFileExists(t, filepath.Join(dir, "ran"))
}

// A grandchild holds a named pipe open, so the pipe ends when the grandchild does. One that lived on would write to it.
func TestStoppingACommandEndsItsWholeSession(t *testing.T) {
	for name, line := range map[string]string{
		"all obey":                "(sleep 15; echo alive) > pipe & wait",
		"the child ignores TERM":  "(trap '' TERM; exec > pipe; sleep 15; echo alive) & wait",
		"a group of its own":      `bash -c 'set -m; (trap "" TERM; exec > pipe; sleep 15; echo alive) & wait'; :`,
		"all of them ignore TERM": "trap '' TERM; (sleep 15; echo alive) > pipe & wait",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			exits := make(chan Exit, 1)
			go func() {
				exit, err := Run(ctx, Command{Line: line, Dir: dir, Grace: 100 * time.Millisecond})
				assert.NoError(t, err)
				exits <- exit
			}()

			pipe, err := os.Open(filepath.Join(dir, "pipe"))
			require.NoError(t, err)
			defer pipe.Close()
			cancel()
			written, err := io.ReadAll(pipe)
			assert.NoError(t, err)
			assert.Empty(t, string(written))
			exit := <-exits
			assert.True(t, exit.Stopped)
			assert.False(t, exit.Lingering)
		})
	}
}

func TestADaemonThatACommandStartsNeitherHoldsItUpNorIsKilled(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	exit, err := Run(t.Context(), Command{Line: "echo alive > pipe &", Dir: dir})
	require.NoError(t, err)
	assert.Equal(t, Exit{Lingering: true}, exit)
	written, err := os.ReadFile(filepath.Join(dir, "pipe"))
	assert.NoError(t, err)
	assert.Equal(t, "alive\n", string(written))
}

func TestADaemonMayStillLogOnceItsCommandHasEnded(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "go"), 0o600))
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	// It logs more than a pipe holds, to both streams.
	const daemon = "(cat go; exec 4> pipe; printf %0200000d 0; printf %0200000d 0 >&2; echo alive >&4) & echo started >&2"
	exit, err := Run(t.Context(), Command{Line: daemon, Dir: dir, Output: io.Discard})
	require.NoError(t, err)
	assert.Equal(t, Exit{Tail: "started", Lingering: true}, exit)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	written, err := os.ReadFile(filepath.Join(dir, "pipe"))
	assert.NoError(t, err)
	assert.Equal(t, "alive\n", string(written))
}

// stopOnceReady runs a line, and stops it when it has opened the named pipe "ready".
func stopOnceReady(t *testing.T, dir, line string) Exit {
	t.Helper()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "ready"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = os.ReadFile(filepath.Join(dir, "ready"))
	}()
	exit, err := Run(ctx, Command{Line: line, Dir: dir, Grace: time.Minute})
	require.NoError(t, err)
	return exit
}

func TestAChildHasItsGraceThoughItsParentHasGone(t *testing.T) {
	exit := stopOnceReady(t, t.TempDir(), `(trap 'sleep 0.4; echo tidied >&2; exit' TERM; sh -c ': > ready; exec sleep 15' & wait) & wait`)
	assert.Equal(t, Exit{Code: -1, Signal: "terminated", Stopped: true, Tail: "tidied"}, exit)
}

func TestAServiceWithASessionOfItsOwnOutlivesAStop(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "go"), 0o600))
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	exit := stopOnceReady(t, dir, `setsid sh -c ': > ready; cat go; echo alive > pipe' & wait`)
	assert.False(t, exit.Lingering)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	written, err := os.ReadFile(filepath.Join(dir, "pipe"))
	assert.NoError(t, err)
	assert.Equal(t, "alive\n", string(written))
}
