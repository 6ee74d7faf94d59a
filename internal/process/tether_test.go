//go:build unix

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test runs itself as the owner of a command, which kills that owner. A child of the command holds a named pipe
// open, and would write to it if it lived on.
func TestACommandDiesWithTheProcessThatRanIt(t *testing.T) {
	const line = "(exec > pipe; sleep 0.2; kill -9 $PPID; sleep 15; echo alive) & wait"
	commands := map[string]Command{"line": {Line: line}, "arguments": {Args: []string{"sh", "-c", line}}}
	if owned, ok := commands[os.Getenv("OWNED_COMMAND")]; ok {
		_, err := Run(t.Context(), owned)
		t.Fatal("the owner was not killed", err)
	}

	for name := range commands {
		t.Run(name, func(t *testing.T) {
			self, err := os.Executable()
			require.NoError(t, err)
			owner := exec.Command(self, "-test.run=^TestACommandDiesWithTheProcessThatRanIt$")
			owner.Dir, owner.Env = t.TempDir(), append(os.Environ(), "OWNED_COMMAND="+name)
			require.NoError(t, syscall.Mkfifo(filepath.Join(owner.Dir, "pipe"), 0o600))
			require.NoError(t, owner.Start())

			written, err := os.ReadFile(filepath.Join(owner.Dir, "pipe"))
			assert.NoError(t, err)
			assert.Empty(t, string(written))
			assert.ErrorContains(t, owner.Wait(), "killed")
		})
	}
}
