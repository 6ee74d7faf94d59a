package sqlitestore

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/cenkalti/backoff/v4"
	sqlite3 "modernc.org/sqlite/lib"
)

// migrations has a script for each version of the format. One that has been released never changes. Only one that
// older processes cannot live with sets user_version, which shuts them out.
//
//go:embed migrations/*.sql
var migrations embed.FS

// applicationID, "GOAP" in ASCII, tells our files from other programs' databases.
const applicationID = 0x474F4150

// migrate brings the file up to the latest version, in one transaction.
func (w *writer) migrate(ctx context.Context) error {
	scripts, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	version, err := w.version(ctx, len(scripts))
	if err == nil {
		err = w.useWAL(ctx)
	}
	if err != nil || version >= len(scripts) {
		return err
	}
	return w.do(func() error {
		version, err := w.version(ctx, len(scripts)) // another process may have been first
		if err != nil || version >= len(scripts) {
			return err
		}
		for _, name := range scripts[version:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := w.conn.ExecContext(ctx, string(script)); err != nil {
				return err
			}
		}
		_, err = w.conn.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; UPDATE migrated SET version = %d", applicationID, len(scripts)))
		return err
	})
}

// version returns how many migrations the file has had, which is 0 for an empty one. It may be more than latest.
func (w *writer) version(ctx context.Context, latest int) (int, error) {
	var application, least, tables int
	err := w.conn.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &least, &tables)
	switch {
	case err != nil:
		return 0, err
	case application == 0 && least == 0 && tables == 0:
		return 0, nil
	case application != applicationID || least < 1:
		return 0, fmt.Errorf("%w (it is another program's)", ErrDamaged)
	case least > latest:
		return 0, fmt.Errorf("%w: its format is %d, and this one reads up to %d", ErrNewer, least, latest)
	case least == 1:
		return 1, nil
	}
	var version int
	err = w.conn.QueryRowContext(ctx, "SELECT version FROM migrated").Scan(&version)
	return version, err
}

// useWAL retries by itself, because SQLite does not wait when two processes change the journal mode at once.
func (w *writer) useWAL(ctx context.Context) error {
	patience := backoff.NewExponentialBackOff(backoff.WithInitialInterval(time.Millisecond), backoff.WithMaxElapsedTime(busyTimeout))
	return backoff.Retry(func() error {
		_, err := w.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if code(err) != sqlite3.SQLITE_BUSY {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.WithContext(patience, ctx))
}
