package sqlitestore_test

import (
	"context"
	"database/sql"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

func TestTheWriteAheadLogIsEmptiedThoughSomeoneIsAlwaysReading(t *testing.T) {
	path := tempPath(t)
	g := once(t, open(t, path), never(t))
	other, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer other.Close()
	read := func() *sql.Tx {
		tx, err := other.BeginTx(t.Context(), nil)
		if assert.NoError(t, err) {
			assert.NoError(t, tx.QueryRowContext(t.Context(), "SELECT count(*) FROM runs").Scan(new(int)))
		}
		return tx
	}

	reading, stop := context.WithCancel(t.Context())
	var reader sync.WaitGroup
	defer reader.Wait()
	defer stop()
	tx := read()
	reader.Go(func() {
		for ; reading.Err() == nil; time.Sleep(5 * time.Millisecond) { // SQLite's clock cannot be faked
			next := read()
			assert.NoError(t, tx.Rollback())
			tx = next
		}
		assert.NoError(t, tx.Rollback())
	})

	state, size := goap.State{"scan": strings.Repeat("x", 1<<20)}, int64(0)
	for range 70 {
		_, err := g.Submit(t.Context(), done, state)
		require.NoError(t, err)
		info, err := os.Stat(path + "-wal")
		require.NoError(t, err)
		if info.Size() < size {
			return
		}
		size = info.Size()
	}
	t.Errorf("the log has grown to %d MiB", size>>20)
}
