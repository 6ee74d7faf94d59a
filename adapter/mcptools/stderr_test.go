//go:build unix

package mcptools_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/domain"
)

func TestNoCutInWhatACommandLogsLeavesAPartOfASecret(t *testing.T) {
	const secret = "QQQQQQQQ-between-ZZZZZZZZ"
	t.Setenv("DESK_LOGIN", secret)
	starts := map[string]func(t *testing.T, script string) error{
		"Connect": func(t *testing.T, script string) error {
			_, err := mcptools.Connect(t.Context(), mcptools.Server{Command: []string{"sh", "-c", script}, Env: []string{"TOKEN=" + secret}})
			return err
		},
		"file": func(t *testing.T, script string) error {
			var pool mcptools.Pool
			defer pool.Close()
			file := fmt.Sprintf(`{goal: {done: true}, actions: [{name: a, effects: {done: true},
  mcp: {tool: a, server: {command: [sh, -c, %q], env: {TOKEN: "${env.DESK_LOGIN}"}}}}]}`, script)
			dom := must(domain.Parse("d.yaml", []byte(file), domain.Options{Kinds: []domain.Kind{pool.Kind()}}))
			_, err := dom.Actions[0].Execute(t.Context(), nil)
			return err
		},
	}
	for name, start := range starts {
		t.Run(name, func(t *testing.T) {
			// The secret lies across the start of the tail that is kept, and across each side of the gap in its middle.
			for _, padding := range [][2]int{{1, 2035}, {235, 600}, {600, 235}} {
				err := start(t, fmt.Sprintf(`printf "%%0%dd$TOKEN%%0%dd" 0 0 >&2`, padding[0], padding[1]))
				require.ErrorContains(t, err, "it said: ")
				assert.NotRegexp(t, "QQ|ZZ", err.Error(), padding)
			}
			err := start(t, `printf "bad $TOKEN, see the FAQ" >&2`)
			assert.Regexp(t, `it said: bad (\[MASKED\]|\$\{env.DESK_LOGIN\}), see the FAQ$`, err.Error())
		})
	}
}
