package dbos

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// dbosDefaultPool is how many connections DBOS opens unless it is told otherwise.
const dbosDefaultPool = 20

func chain(ctx dbos.Context, at int) (int, error) {
	var err error
	for range steps {
		if at, err = dbos.RunAsStep(ctx, func(context.Context) (int, error) { return at + 1, nil }); err != nil {
			return 0, err
		}
	}
	return at, nil
}

// dbosWorkflow starts each workflow in this process, with no queue, and logs only errors.
func dbosWorkflow(b *testing.B, server *postgrestest.Server, pool int) contender {
	ctx, err := dbos.NewContext(context.WithoutCancel(b.Context()), dbos.Config{
		AppName: "benchmark", DatabaseURL: fmt.Sprint(server.URL(), "&pool_max_conns=", pool), DatabaseSchema: server.Schema(),
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})),
	})
	require.NoError(b, err)
	b.Cleanup(func() { assert.NoError(b, dbos.Shutdown(ctx, time.Minute)) })
	dbos.RegisterWorkflow(ctx, chain)
	require.NoError(b, dbos.Launch(ctx))

	return contender{fmt.Sprint("dbos-pool", pool), func() (int, error) {
		handle, err := dbos.RunWorkflow(ctx, chain, 0)
		if err != nil {
			return 0, err
		}
		return handle.GetResult()
	}}
}
