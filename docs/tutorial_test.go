//go:build unix

package docs

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestTheTutorialPrintsWhatItShows follows it in an empty folder. A line that ends in "…" may go on in any way.
func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	blocks := readPage(t, "tutorial.md").blocks
	t.Chdir(t.TempDir())
	t.Setenv("GOAPHER_DB", "runs.db")
	require.NoError(t, os.WriteFile("order.yaml", []byte(blocks[0].text), 0o600))

	var printed string
	for _, b := range blocks[1:] {
		for line := range strings.Lines(b.text) {
			if command, ok := strings.CutPrefix(line, "$ goapher "); ok {
				output, _ := exec.CommandContext(t.Context(), binary, strings.Fields(command)...).CombinedOutput() // some are to fail
				printed = string(output)
				continue
			}
			var found bool
			_, printed, found = strings.Cut(printed, strings.TrimSuffix(line, "…\n"))
			require.True(t, found, "the block at line %d shows %q", b.line, line)
		}
	}
}
