package sqlitestore

import (
	"context"
	"fmt"
	"os"
	"time"
)

const (
	// maxWAL is the size past which the writer waits for readers, so as to empty the write-ahead log. SQLite itself
	// never does, and starts the log anew only at a moment when nobody reads it: on a busy server there is none.
	maxWAL = 16 << 20
	// walPatience is how long it waits. One reader, such as a backup, may take minutes.
	walPatience = 500 * time.Millisecond
)

// trimWAL is called between transactions. If it fails nothing is lost, and it tries again after another maxWAL.
func (w *writer) trimWAL() {
	info, err := os.Stat(w.wal)
	if err != nil {
		return
	}
	w.walTried = min(w.walTried, info.Size())
	if info.Size() <= w.walTried+maxWAL {
		return
	}
	w.walTried = info.Size()
	for _, pragma := range []string{busyFor(walPatience), "wal_checkpoint(TRUNCATE)", busyFor(busyTimeout)} {
		_, _ = w.conn.ExecContext(context.Background(), "PRAGMA "+pragma)
	}
}

func busyFor(d time.Duration) string { return fmt.Sprintf("busy_timeout(%d)", d.Milliseconds()) }
