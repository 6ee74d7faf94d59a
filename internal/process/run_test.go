//go:build unix

package process

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExitTellsHowACommandEnded(t *testing.T) {
	for line, want := range map[string]Exit{
		"cat":                           {},
		"echo out; echo no >&2; exit 3": {Code: 3, Stderr: "no"},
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
	assert.Equal(t, "…"+strings.Repeat("0", tailSize-4)+" end", exit.Stderr)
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
func TestStoppingACommandEndsItsWholeGroup(t *testing.T) {
	for name, line := range map[string]string{
		"all obey":                "(sleep 15; echo alive) > pipe & wait",
		"the child ignores TERM":  "(trap '' TERM; exec > pipe; sleep 15; echo alive) & wait",
		"all of them ignore TERM": "trap '' TERM; (sleep 15; echo alive) > pipe & wait",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			exits := make(chan Exit, 1)
			go func() {
				exit, err := Run(ctx, Command{Line: line, Dir: dir})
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
			assert.True(t, (<-exits).Stopped)
		})
	}
}

func TestADaemonThatACommandStartsNeitherHoldsItUpNorIsKilled(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	exit, err := Run(t.Context(), Command{Line: "echo alive > pipe &", Dir: dir})
	require.NoError(t, err)
	assert.Equal(t, Exit{}, exit)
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
	assert.Equal(t, Exit{Stderr: "started"}, exit)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	written, err := os.ReadFile(filepath.Join(dir, "pipe"))
	assert.NoError(t, err)
	assert.Equal(t, "alive\n", string(written))
}
