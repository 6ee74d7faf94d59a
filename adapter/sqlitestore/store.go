package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/goapher/goapher/graph"
)

// Store is a [graph.EventStore] in a SQLite file. It is safe for concurrent use.
type Store struct {
	path    string
	readers *sql.DB
	writer  *writer
	owner   *owner
	// statements has those of the readers, by their query.
	statements sync.Map

	mu sync.Mutex
	// held has the leases on runs that this store holds, by id.
	held map[string]*lease
	// listening has the ids of those whose holders take events, and ticker is the pace at which signals are looked for.
	listening map[string]bool
	ticker    *time.Ticker
	// stopWatching ends the goroutine that looks for signals. It is nil until the first lease.
	stopWatching func()
	closed       bool
}

var _ graph.EventStore = (*Store)(nil)

const maxReaders = 8

// Open opens the database at path, and brings it up to the present format. If there is none, it makes one, with its
// folder, that only the user can read: a run's state may hold secrets.
func Open(ctx context.Context, path string) (*Store, error) {
	s := &Store{path: path, held: map[string]*lease{}, listening: map[string]bool{}}
	resolved, err := create(path)
	if err != nil {
		return nil, s.explain(err)
	}
	s.owner = &owner{folder: resolved + "-owners"}
	if s.writer, err = openWriter(ctx, resolved); err != nil {
		return nil, s.explain(err)
	}
	if s.readers, err = connect(resolved, "query_only(1)"); err != nil {
		return nil, s.explain(errors.Join(err, s.writer.close()))
	}
	s.readers.SetMaxOpenConns(maxReaders)
	s.readers.SetMaxIdleConns(maxReaders)
	return s, nil
}

// create makes the file if there is none, and returns the one path by which all processes know it.
func create(path string) (string, error) {
	if path == "" || path == ":memory:" {
		return "", errors.New("give the path of a file; graph.NewMemoryStore keeps runs in memory")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// Only a new file is opened here: closing an old one would drop the locks that SQLite holds on it in this process.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "", errors.New("it is a folder, not a file")
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func connect(path string, pragmas ...string) (*sql.DB, error) {
	settings := url.Values{"_pragma": append(pragmas, busyFor(busyTimeout))}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	return sql.Open("sqlite", address.String())
}

// Durable returns true.
func (*Store) Durable() bool { return true }

// Close gives up the store's leases, and closes the file. A run that is still being driven stops at its next write,
// as if its process had died.
func (s *Store) Close() error {
	s.mu.Lock()
	stop, closed := s.stopWatching, s.closed
	s.closed = true
	s.mu.Unlock()
	if closed {
		return nil
	}
	if stop != nil {
		stop()
	}
	return s.explain(errors.Join(s.readers.Close(), s.writer.close(), s.owner.close()))
}
