//go:build unix

package domain_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
)

func TestAFailureSaysWhetherSomethingOfItIsStillRunning(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "go"), 0o600))
	for line, want := range map[string]bool{"exit 3": false, "cat " + dir + "/go > /dev/null 2>&1 & exit 3": true} {
		_, err := action(t, "run: "+line).Execute(t.Context(), nil)
		assert.EqualError(t, err, "exit status 3")
		var work interface{ StillRunning() bool }
		assert.Equal(t, want, errors.As(err, &work) && work.StillRunning(), line)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600), "it must be alive to read this")
}

func TestKillGraceIsTheTimeThatACommandHasToTidyUp(t *testing.T) {
	const line = `run: trap 'sleep 1.3; echo tidied >&2; exit' TERM; sleep 60 & wait`
	for grace, want := range map[string]string{"0s": "timed out after 500ms", "1m": "timed out after 500ms: tidied"} {
		res := run(t, parse(t, withKeys("qos: {max_attempts: 1, timeout: 500ms}", "kill_grace: "+grace, line)))
		assert.Equal(t, want, res.Attempts[0].Error)
	}
	assert.Zero(t, parse(t, withKeys("run: x")).Config.Grace)
	assert.Equal(t, 64*time.Second, parse(t, withKeys("run: x", "kill_grace: 1m")).Config.Grace)
}

// The test runs itself as a goapher that its own command kills. The command pays when it is told to stop.
func TestReconcileWaitsForTheCommandOfAKilledProcess(t *testing.T) {
	text := []byte(withKeys("kill_grace: 1m", "reconcile: test -f paid",
		`run: trap 'sleep 0.5; echo > paid; exit' TERM; sleep 60 & kill -9 $PPID; wait`))
	if dir := os.Getenv("KILLED_IN"); dir != "" {
		dom, err := domain.Parse("d.yaml", text, domain.Options{Dir: dir})
		require.NoError(t, err)
		_, err = dom.Actions[0].Execute(t.Context(), goap.State{"card": "4242"})
		t.Fatal("it was not killed", err)
	}
	dir, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	self, err := os.Executable()
	require.NoError(t, err)
	killed := exec.Command(self, "-test.run=^"+t.Name()+"$")
	killed.Env = append(os.Environ(), "KILLED_IN="+dir)
	require.ErrorContains(t, killed.Run(), "killed")

	dom, err := domain.Parse("d.yaml", text, domain.Options{Dir: dir})
	require.NoError(t, err)
	assert.Equal(t, "happened", reconciled(t, dom.Actions[0]))
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}
