//go:build unix

package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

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
