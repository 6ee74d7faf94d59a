package docs

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestPackagesImportOnlyWhatIsBelowThem holds the code to the table in ARCHITECTURE.md, through internal packages too.
func TestPackagesImportOnlyWhatIsBelowThem(t *testing.T) {
	const module = "github.com/goapher/goapher/"
	core := []string{"qos", "policy", "goap", "goals", "graph"}
	middle := slices.Concat(core, []string{"saga", "recovery", "goaptest", "tune", "viz", "domain"})
	allowed := map[string][]string{
		"qos": nil, "policy": nil, "goap": {"qos"}, "goals": {"qos", "goap"}, "graph": core,
		"saga": {"qos"}, "recovery": {"qos"},
		"goaptest": middle, "tune": middle, "viz": middle, "domain": middle,
		"adapter": middle,
	}

	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	require.NoError(t, err)
	seen := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		folder, _, _ := strings.Cut(strings.TrimPrefix(paths[0], module), "/")
		below, ruled := allowed[folder]
		if seen[folder] = true; !ruled {
			assert.Contains(t, []string{"internal", "server", "cmd", "examples", "notebooks", "docs"}, folder)
			continue
		}
		for _, path := range paths[1:] {
			path, ours := strings.CutPrefix(path, module)
			if used, _, _ := strings.Cut(path, "/"); ours && used != "internal" && (used != folder || folder == "adapter") {
				assert.Contains(t, below, used, "%s imports %s", paths[0], path)
			}
		}
	}
	for folder := range allowed {
		assert.True(t, seen[folder], folder)
	}
}

func TestInternalPackagesImportOnlyTheirOwnGroupAndThoseBefore(t *testing.T) {
	const internal = "github.com/goapher/goapher/internal/"
	groups := []string{"release", "text", "plan", "action", "llm", "run", "testing"}
	place := func(path string) int {
		group, _, _ := strings.Cut(strings.TrimPrefix(path, internal), "/")
		require.Contains(t, groups, group)
		return slices.Index(groups, group)
	}
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			if strings.HasPrefix(path, internal) {
				assert.LessOrEqual(t, place(path), place(paths[0]), "%s imports %s", paths[0], path)
			}
		}
	}
}
