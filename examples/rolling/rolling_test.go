//go:build unix

package rolling

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
)

func TestTheFleetIsUpgradedTwoAtATimeAndTheBadHostIsPutBack(t *testing.T) {
	dir := t.TempDir()
	script, err := os.ReadFile("fleet.sh")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "fleet.sh"), script, 0o600))
	dom, err := domain.Options{Dir: dir}.Load("rolling.yaml")
	require.NoError(t, err)
	g, err := graph.New(dom.Actions, dom.Config)
	require.NoError(t, err)
	res, err := g.Invoke(t.Context(), dom.Goal, dom.State)
	require.NoError(t, err)
	assert.Zero(t, res.Replans)
	assert.Empty(t, res.Compensated)
	assert.WithinDuration(t, res.Attempts[1].Started, res.Attempts[2].Started, 0, "two hosts are drained together")

	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, "out", name))
		require.NoError(t, err)
		return strings.TrimSpace(string(text))
	}
	for host, version := range map[string]string{"web1": "2.0", "web2": "2.0", "web3": "1.0", "web4": "2.0", "web5": "2.0"} {
		assert.Equal(t, version, read(host), host)
	}
	down := 0
	for line := range strings.Lines(read("balancer.log")) {
		if strings.HasPrefix(line, "drain") {
			down++
		} else {
			down--
		}
		assert.LessOrEqual(t, down, 2)
	}
	assert.Zero(t, down)
}
