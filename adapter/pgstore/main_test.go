package pgstore_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

var shared postgrestest.Shared

func TestMain(m *testing.M) {
	if settings := os.Getenv(replicaVariable); settings != "" {
		runReplica(settings)
		return
	}
	code := m.Run()
	shared.Close()
	os.Exit(code)
}

// open returns a store that is closed when the test ends.
func open(t testing.TB, url string, opts pgstore.Options) *pgstore.Store {
	t.Helper()
	store, err := pgstore.Open(t.Context(), url, opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}
