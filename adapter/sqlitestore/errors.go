package sqlitestore

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

var (
	// ErrDamaged means that the file is damaged, or is not one of ours. It is left as it is.
	ErrDamaged = errors.New("the file is damaged, or is not a goapher database")
	// ErrNewer means that only a later version of goapher can read the file, or one run in it. That is left as it is.
	ErrNewer = event.ErrNewer

	errClosed = errors.New("the store is closed")
)

// code returns SQLite's primary result code for err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

// explain names the file, and the cause in plain words. It leaves alone the errors that are about a run.
func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, graph.ErrNotFound) || errors.Is(err, graph.ErrLeased) || errors.Is(err, graph.ErrLeaseLost) {
		return err
	}
	switch code(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		err = fmt.Errorf("%w (%w)", ErrDamaged, err)
	case sqlite3.SQLITE_FULL:
		err = fmt.Errorf("the disk is full (%w)", err)
	case sqlite3.SQLITE_IOERR:
		err = fmt.Errorf("the disk is full, or failing (%w)", err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		err = fmt.Errorf("both the file and its folder must be writable (%w)", err)
	case sqlite3.SQLITE_BUSY:
		err = fmt.Errorf("another program has kept it locked for %v (%w)", busyTimeout, err)
	}
	return fmt.Errorf("database %s: %w", s.path, err)
}
