//go:build unix

package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test runs itself as the owner of a command, and kills that owner. A child of the command, in a process group of its
// own, takes a while over SIGTERM and then carries on. It holds a named pipe open, and would write to it if it lived.
func TestACommandAndItsFolderGoWithTheProcessThatRanIt(t *testing.T) {
	const line = `exec bash -c 'set -m; (set +m; exec 2> /dev/null; trap "sleep 0.2; : > tidied" TERM; sleep 0.1; exec > pipe;` +
		` for i in 1 2 3 4 5 6 7 8 9; do sleep 1 & wait; done; echo alive) & wait'`
	commands := map[string]Command{"line": {Line: line}, "arguments": {Args: []string{"sh", "-c", line}}}
	if owned, ok := commands[os.Getenv("OWNED_COMMAND")]; ok {
		w, err := NewWorkspace("job")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(w.Dir, "state"), []byte("secret"), 0o600))
		owned.Grace = 1500 * time.Millisecond
		_, err = w.Run(t.Context(), owned)
		t.Fatal("the owner was not killed", err)
	}

	for name := range commands {
		t.Run(name, func(t *testing.T) {
			self, err := os.Executable()
			require.NoError(t, err)
			dir, temp := t.TempDir(), t.TempDir()
			t.Setenv("TMPDIR", temp)
			owner := exec.Command(self, "-test.run=^TestACommandAndItsFolderGoWithTheProcessThatRanIt$")
			owner.Dir, owner.Env = dir, append(os.Environ(), "OWNED_COMMAND="+name)
			require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
			require.NoError(t, owner.Start())
			pipe, err := os.Open(filepath.Join(dir, "pipe"))
			require.NoError(t, err)
			defer pipe.Close()

			ended, cancel := context.WithCancel(t.Context())
			cancel()
			assert.NoError(t, AwaitOrphans(ended, "job"), "a command whose owner lives is no orphan")
			require.NoError(t, owner.Process.Kill())
			assert.ErrorContains(t, owner.Wait(), "killed")
			assert.NoError(t, AwaitOrphans(ended, "another job"))
			assert.ErrorIs(t, AwaitOrphans(ended, "job"), context.Canceled)

			if name == "line" { // the other shows that the tether needs no help
				require.NoError(t, AwaitOrphans(t.Context(), "job"))
				assert.FileExists(t, filepath.Join(dir, "tidied"))
			}
			written, err := io.ReadAll(pipe)
			assert.NoError(t, err)
			assert.Empty(t, string(written))
			assert.FileExists(t, filepath.Join(dir, "tidied"))
			assert.Eventually(t, func() bool {
				left, err := os.ReadDir(temp)
				return err == nil && len(left) == 0
			}, 10*time.Second, poll)
		})
	}
}

func TestAFolderWhoseTetherDiedTooIsRemovedByTheNextProcess(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	w, err := NewWorkspace("job")
	require.NoError(t, err)
	require.NoError(t, AwaitOrphans(t.Context(), "job"))
	assert.DirExists(t, w.Dir)

	w.tether.cut()
	require.NoError(t, AwaitOrphans(t.Context(), "job"))
	assert.NoDirExists(t, w.Dir)
}
