package sqlitestore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
	"github.com/goapher/goapher/internal/run/finding"
)

// dueSinceCreation is the column due of a run that waits for no time, and so is due even if the clock is set back.
const dueSinceCreation = 1

// row is the part of a run's row that is in an index, or that a write needs to know.
type row struct {
	key, entries int
	status       graph.Status
	due          int64

	failedAction, cause string
	attention           bool
}

func (l *lease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	l.appending.Lock()
	defer l.appending.Unlock()
	encoder, err := l.encoderFor(ctx, entries)
	if err != nil {
		return err
	}
	encoded, format := make([]string, len(entries)), 1
	for i, entry := range entries {
		data, least, err := encoder.Encode(entry)
		if err != nil {
			return fmt.Errorf("entry %d cannot be stored: %w", entry.Seq, err)
		}
		encoded[i], format = string(data), max(format, least)
	}

	var written row
	text := ""
	if info.Root == "" {
		text = finding.Text(entries)
	}
	err = l.write(func(w *writer, signal graph.Signal) (err error) {
		l.tell(signal)
		written, err = l.writeRow(w, info, len(encoded), format)
		for i := 0; err == nil && i < len(encoded); i++ {
			err = w.exec("INSERT INTO entries (run, seq, entry) VALUES (?, ?, ?)", written.key, written.entries-len(encoded)+i+1, encoded[i])
		}
		if err != nil {
			return err
		}
		return addText(w, written.key, text)
	})
	if err != nil {
		l.stored, l.encoder = row{}, nil // a commit that failed may have been made
		return err
	}
	l.stored = written
	if !encoder.AtStart() {
		l.encoder = &encoder
	}
	return nil
}

// encoderFor returns a codec for the next entries. It reads the journal only for a plan that is long enough to gain.
func (l *lease) encoderFor(ctx context.Context, entries []event.Entry) (codec.Codec, error) {
	if l.encoder != nil {
		return *l.encoder, nil
	}
	if !slices.ContainsFunc(entries, codec.MayShorten) {
		return codec.Codec{}, nil
	}
	journal, err := l.store.Journal(ctx, l.id)
	if errors.Is(err, graph.ErrNotFound) {
		err = nil
	}
	return codec.After(journal), err
}

// writeRow writes the run's summary, with more entries. Most writes change nothing that is in an index, and leave those
// columns out: SQLite rewrites an index for any column that is set.
func (l *lease) writeRow(w *writer, info graph.RunInfo, added, format int) (row, error) {
	next := row{key: l.stored.key, entries: l.stored.entries + added, status: info.Status}
	next.failedAction, next.cause, next.attention = info.FailedAction, info.Cause, info.NeedsAttention
	switch {
	case info.Due.IsZero():
	case info.Due.Equal(info.Created):
		next.due = dueSinceCreation
	default:
		next.due = info.Due.Sub(time.Unix(0, 0)).Nanoseconds() // which saturates, where UnixNano overflows
	}
	indexed := l.stored
	if indexed.entries = next.entries; next.key != 0 && next == indexed {
		return next, w.exec("UPDATE runs SET reason = ?, attempts = ?, replans = ?, entries = ?, updated = ?, format = max(format, ?) WHERE pk = ?",
			info.Reason, info.Attempts, info.Replans, next.entries, info.Updated.UnixNano(), format, next.key)
	}
	// Unless due_writes rises, a trigger takes this for a write of the first release, and derives due from the status.
	_, err := w.get(`INSERT INTO runs (id, name, source, status, reason, attempts, replans, entries, created, updated, due, format, root,
			title, failed_action, cause, attention, due_writes)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)
		ON CONFLICT (id) DO UPDATE SET status = excluded.status, reason = excluded.reason, attempts = excluded.attempts,
			replans = excluded.replans, entries = entries + excluded.entries, updated = excluded.updated, due = excluded.due,
			format = max(format, excluded.format), due_writes = due_writes + 1,
			failed_action = excluded.failed_action, cause = excluded.cause, attention = excluded.attention
		RETURNING pk, entries`,
		[]any{l.id, info.Name, info.Source, string(info.Status), info.Reason, info.Attempts, info.Replans, added,
			info.Created.UnixNano(), info.Updated.UnixNano(), next.due, format, info.Root,
			info.Title, info.FailedAction, info.Cause, info.NeedsAttention}, &next.key, &next.entries)
	return next, err
}
