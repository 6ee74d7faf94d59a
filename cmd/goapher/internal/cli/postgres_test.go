//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// startPostgres returns a server with the role app, whose password is sesame.
func startPostgres(t *testing.T) *postgrestest.Server {
	server := postgrestest.Start(t)
	server.Exec(t, "create role app login password 'sesame'; grant create on database postgres to app")
	return server
}

// newSchemaURL returns the URL of a schema that does not exist yet.
func newSchemaURL(server *postgrestest.Server) string {
	return "postgres://app:sesame@" + server.Address() + "/postgres?schema=" + server.Schema()
}

// TestPostgreSQLScripts runs the scripts in testdata/postgres, with a server at $ADDR. Each has its own $SCHEMA.
func TestPostgreSQLScripts(t *testing.T) {
	server := startPostgres(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/postgres",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "field": field},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("ADDR", server.Address())
			env.Setenv("SCHEMA", server.Schema())
			return nil
		},
	})
}

func TestExportVizAndFitReadPostgreSQL(t *testing.T) {
	url := newSchemaURL(startPostgres(t))
	orderWithPayment(t)
	readsAFamily(t, "--db", url)
}

const approvedPayout = `
name: payout
goal: {paid: true}
actions:
  - {name: pay, effects: {paid: true}, require_approval: true, run: 'echo "$GOAPHER_DB" > paid'}
`

func TestAReplicaCarriesOnATaskWhoseFileWasElsewhere(t *testing.T) {
	url := newSchemaURL(startPostgres(t))
	startReplica := func() *served {
		return startServing(t, t.TempDir(), approvedPayout, []string{"--db="}, "GOAPHER_DB="+url, "DEBUG_MODE=true")
	}
	first, second := startReplica(), startReplica()
	id := first.ask("POST", "submit_task", `{"domain": "payout"}`).ID
	require.Eventually(t, func() bool { return second.ask("GET", "queue/summary", "").Suspended == 1 }, time.Minute, 20*time.Millisecond)
	first.stop()

	second.ask("POST", "tasks/"+id+"/approve", "{}")
	require.Eventually(t, func() bool { return second.ask("GET", "queue/summary", "").Completed == 1 }, time.Minute, 20*time.Millisecond)
	second.stop()
	inherited, err := os.ReadFile(filepath.Join(second.Dir, "paid"))
	require.NoError(t, err)
	assert.Equal(t, strings.Replace(url, ":sesame", "", 1)+"\n", string(inherited))
	assert.NotContains(t, first.log.String()+second.log.String(), "sesame")
}
