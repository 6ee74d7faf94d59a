package pgstore_test

import (
	"io/fs"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

func TestAWrongURLNamesItsFaultAndNeverThePassword(t *testing.T) {
	at := "@" + shared.Server(t).Address()
	for url, fault := range map[string]string{
		"mysql://app:s3cret" + at + "/shop":                                      "must begin with postgres://",
		"host=db password=s3cret":                                                "must begin with postgres://",
		"postgres://app:p@s3cret" + at + "/shop":                                 "%40",
		"postgres://app:p/s3cret" + at + "/shop":                                 "%2F",
		"postgres://app:p?s3cret" + at + "/shop":                                 "%3F",
		"postgres://app:s3cret%zz" + at + "/shop":                                "%25",
		"postgres://app:s3cret" + at + "/shop?sslmode=sure":                      "sslmode",
		"postgres://app" + at + "/shop?password=s3cret&sslmode=sure":             "sslmode",
		"postgres://app" + at + "/shop?password=s3cret%zz":                       "%25",
		"postgres://app:s3cret" + at + "x/shop":                                  "port",
		"postgres://app:s3cret/shop":                                             "port",
		"postgres://app:s3cret" + at + "/shop?lease=long":                        "lease=long",
		"postgres://app:s3cret" + at + "/shop?lease=1ms":                         "at least 500ms",
		"postgres://app:s3cret" + at + "/shop?schema=pg_own":                     `schema named "pg_own"`,
		"postgres://app:s3cret" + at + "/shop?schema=" + strings.Repeat("s", 64): "allows 63",
		"postgres://nobody:s3cret" + at + "/postgres?sslmode=disable":            `"nobody"`,
	} {
		_, err := pgstore.Open(t.Context(), url, pgstore.Options{})
		if assert.ErrorContains(t, err, fault, url) {
			assert.NotContains(t, err.Error(), "s3cret")
		}
	}
}

func TestTheURLMayNameTheSchemaInAnyText(t *testing.T) {
	url := strings.Replace(shared.Server(t).URL(), "postgres://", "PostgreSQL://", 1) + `&schema=Shop%20%22$1%22%40.;`
	store := open(t, url, pgstore.Options{})
	assert.True(t, strings.HasSuffix(store.String(), `/postgres?schema=Shop "$1"@.;`), store.String())
	_, err := graphOn(t, store).Invoke(t.Context(), goalOf("done"), nil, graph.RunOptions{ID: "r"})
	require.NoError(t, err)
	assert.Equal(t, []string{"r"}, idsIn(t, open(t, url, pgstore.Options{MustExist: true}), graph.Filter{}))
}

func TestReplicasThatStartTogetherMigrateOnce(t *testing.T) {
	directAndPooled(t, func(t *testing.T, url string) {
		opts := pgstore.Options{Schema: shared.Server(t).Schema()}
		var replicas sync.WaitGroup
		for range 8 {
			replicas.Go(func() {
				if store, err := pgstore.Open(t.Context(), url, opts); assert.NoError(t, err) {
					assert.NoError(t, store.Close())
				}
			})
		}
		replicas.Wait()
	})
}

func TestALaterSchemaIsRefusedOnlyIfItSaysSo(t *testing.T) {
	server := shared.Server(t)
	opts := pgstore.Options{Schema: server.Schema()}
	open(t, server.URL(), opts)
	server.Exec(t, "UPDATE "+opts.Schema+".goapher_version SET version = 99")
	open(t, server.URL(), opts)
	server.Exec(t, "UPDATE "+opts.Schema+`.goapher_version SET "least" = 99`)
	_, err := pgstore.Open(t.Context(), server.URL(), opts)
	require.ErrorIs(t, err, event.ErrNewer)
	assert.ErrorContains(t, err, "version 99")
}

func TestAMissingRightIsNamedAtTheStart(t *testing.T) {
	server := shared.Server(t)
	own, other := server.Schema(), server.Schema()
	role := own + "_app"
	server.Exec(t, "CREATE ROLE "+role+" LOGIN PASSWORD 's3cret'")
	url := "postgres://" + role + ":s3cret@" + server.Address() + "/postgres?sslmode=disable"
	refused := func(opts pgstore.Options) error {
		_, err := pgstore.Open(t.Context(), url, opts)
		return err
	}

	assert.ErrorIs(t, refused(pgstore.Options{Schema: own, MustExist: true}), fs.ErrNotExist)
	assert.ErrorContains(t, refused(pgstore.Options{Schema: own}), "needs CREATE on the database")
	server.Exec(t, "CREATE SCHEMA "+own+" AUTHORIZATION "+role)
	assert.NotContains(t, open(t, url, pgstore.Options{Schema: own}).String(), "s3cret")

	open(t, server.URL(), pgstore.Options{Schema: other})
	assert.ErrorContains(t, refused(pgstore.Options{Schema: other}), "USAGE and CREATE")
	assert.ErrorContains(t, refused(pgstore.Options{Schema: other, MustExist: true}), "and SELECT on its tables")
	server.Exec(t, "GRANT USAGE ON SCHEMA "+other+" TO "+role+"; GRANT SELECT ON ALL TABLES IN SCHEMA "+other+" TO "+role)
	assert.Empty(t, idsIn(t, open(t, url, pgstore.Options{Schema: other, MustExist: true}), graph.Filter{}))
	assert.ErrorContains(t, refused(pgstore.Options{Schema: other}), "DELETE, INSERT, UPDATE on runs")
	server.Exec(t, "GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA "+other+" TO "+role)
	_, err := graphOn(t, open(t, url, pgstore.Options{Schema: other})).Invoke(t.Context(), goalOf("done"), nil)
	assert.NoError(t, err)
}

func TestASchemaWithAnotherProgramsTablesIsLeftAlone(t *testing.T) {
	server := shared.Server(t)
	schema := server.Schema()
	server.Exec(t, "CREATE SCHEMA "+schema+"; CREATE TABLE "+schema+".groups (name text)")
	_, err := pgstore.Open(t.Context(), server.URL(), pgstore.Options{Schema: schema})
	assert.ErrorContains(t, err, "a schema of its own")
	_, err = pgstore.Open(t.Context(), server.URL(), pgstore.Options{Schema: schema, MustExist: true})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAProgramsOwnPoolOutlivesTheStoreWithItsSettings(t *testing.T) {
	server := shared.Server(t)
	pool, err := pgxpool.New(t.Context(), server.URL()+"&pool_max_conns=1&default_transaction_isolation=serializable")
	require.NoError(t, err)
	defer pool.Close()
	store, err := pgstore.New(t.Context(), pool, pgstore.Options{Schema: server.Schema(), Lease: time.Minute})
	require.NoError(t, err)
	g := graphOn(t, store)
	_, err = g.Invoke(t.Context(), goalOf("done"), nil)
	require.NoError(t, err)
	require.NoError(t, store.Close())
	var changed []string
	require.NoError(t, pool.QueryRow(t.Context(), "SELECT array_agg(name) FROM pg_settings WHERE source = 'session'").Scan(&changed))
	assert.Empty(t, changed)
	_, err = g.Invoke(t.Context(), goalOf("done"), nil)
	assert.ErrorContains(t, err, "the store is closed")
}
