package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

// busyTimeout is how long to wait for another process's transaction.
const busyTimeout = 10 * time.Second

// writer is the one connection that writes. Whoever has its turn commits all the changes that are waiting, so that
// concurrent runs share the wait for the disk.
type writer struct {
	mu      sync.Mutex
	waiting []change

	// turn guards the rest.
	turn       chan struct{}
	db         *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// wal is the path of the write-ahead log, and walTried its size after the latest try to empty it.
	wal      string
	walTried int64
}

type change struct {
	apply func() error
	done  chan error
}

func openWriter(ctx context.Context, path string) (*writer, error) {
	// On macOS only fullfsync reaches the disk.
	db, err := connect(path, "synchronous(FULL)", "fullfsync(1)", fmt.Sprintf("journal_size_limit(%d)", maxWAL))
	if err != nil {
		return nil, err
	}
	w := &writer{turn: make(chan struct{}, 1), db: db, statements: map[string]*sql.Stmt{}, wal: path + "-wal"}
	if w.conn, err = db.Conn(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := w.migrate(ctx); err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

// do makes a change, all or none, and returns once it is on disk. apply may be called more than once.
// It takes no context: a caller that left early would not know whether its change was made.
func (w *writer) do(apply func() error) error {
	c := change{apply, make(chan error, 1)}
	w.mu.Lock()
	w.waiting = append(w.waiting, c)
	w.mu.Unlock()

	select {
	case err := <-c.done:
		return err
	case w.turn <- struct{}{}:
	}
	w.mu.Lock()
	batch := w.waiting
	w.waiting = nil
	w.mu.Unlock()
	w.commit(batch)
	w.trimWAL()
	<-w.turn
	return <-c.done
}

// commit answers each change of a batch. Where one fails, the others are committed without it.
func (w *writer) commit(batch []change) {
	if len(batch) == 0 {
		return
	}
	culprit, err := w.transact(batch)
	if culprit < 0 {
		for _, c := range batch {
			c.done <- err
		}
		return
	}
	batch[culprit].done <- err
	w.commit(batch[:culprit])
	w.commit(batch[culprit+1:])
}

// transact returns the index of the change that failed, or -1 where the error is the whole transaction's.
func (w *writer) transact(batch []change) (culprit int, err error) {
	if err := w.exec("BEGIN IMMEDIATE"); err != nil {
		return -1, err
	}
	defer func() {
		if err != nil {
			_ = w.exec("ROLLBACK") // after some errors SQLite has done it already
		}
	}()
	for i, c := range batch {
		if err := c.apply(); err != nil {
			return i, err
		}
	}
	return -1, w.exec("COMMIT")
}

func (w *writer) prepare(query string) (*sql.Stmt, error) {
	if w.statements == nil {
		return nil, errClosed
	}
	if w.statements[query] == nil {
		statement, err := w.conn.PrepareContext(context.Background(), query)
		if err != nil {
			return nil, err
		}
		w.statements[query] = statement
	}
	return w.statements[query], nil
}

func (w *writer) exec(query string, args ...any) error {
	statement, err := w.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// get reads the first row of a query into fields, and reports whether there is one.
func (w *writer) get(query string, args []any, fields ...any) (bool, error) {
	statement, err := w.prepare(query)
	if err == nil {
		err = statement.QueryRow(args...).Scan(fields...)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

func (w *writer) close() error {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	var errs []error
	for _, statement := range w.statements {
		errs = append(errs, statement.Close())
	}
	w.statements = nil
	return errors.Join(append(errs, w.conn.Close(), w.db.Close())...)
}
