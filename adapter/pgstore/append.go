package pgstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
	"github.com/goapher/goapher/internal/run/finding"
)

// dueSinceCreation is the column due of a run that waits for no time, and so is due by any replica's clock.
const dueSinceCreation = 1

// addition is the SQL type of that name.
type addition struct {
	ID     string `json:"id"`
	Token  int64  `json:"token"`
	Writes int64  `json:"writes"`
	// First means that the entries begin a journal, so that the run must not exist.
	First    bool         `json:"first"`
	Name     string       `json:"name"`
	Source   string       `json:"source"`
	Root     string       `json:"root"`
	Status   graph.Status `json:"status"`
	Reason   string       `json:"reason"`
	Attempts int          `json:"attempts"`
	Replans  int          `json:"replans"`
	Created  int64        `json:"created"`
	Updated  int64        `json:"updated"`
	Due      int64        `json:"due"`
	Entries  int          `json:"entries"`
	Format   int          `json:"format"`
	Lines    string       `json:"lines"`

	Title        string `json:"title"`
	FailedAction string `json:"failed_action"`
	Cause        string `json:"cause"`
	Attention    bool   `json:"attention"`
	Text         string `json:"text,omitempty"`
}

func newAddition(encoder *codec.Codec, entries []event.Entry, info graph.RunInfo) (addition, error) {
	a := addition{
		ID: escape(info.ID), Name: escape(info.Name), Source: escape(info.Source), Root: escape(info.Root),
		Status: info.Status, Reason: escape(info.Reason), Attempts: info.Attempts, Replans: info.Replans,
		Created: nanoseconds(info.Created), Updated: nanoseconds(info.Updated),
		First: len(entries) > 0 && entries[0].Seq == 1, Entries: len(entries), Format: 1,
		Title: escape(info.Title), FailedAction: escape(info.FailedAction), Cause: escape(info.Cause), Attention: info.NeedsAttention,
	}
	if info.Root == "" {
		a.Text = finding.Text(entries)
	}
	switch {
	case info.Due.IsZero():
	case info.Due.Equal(info.Created):
		a.Due = dueSinceCreation
	default:
		a.Due = max(nanoseconds(info.Due), dueSinceCreation)
	}
	var lines strings.Builder
	for _, entry := range entries {
		data, format, err := encoder.Encode(entry)
		if err != nil {
			return a, fmt.Errorf("entry %d cannot be stored: %w", entry.Seq, err)
		}
		lines.Write(data)
		lines.WriteByte('\n')
		a.Format = max(a.Format, format)
	}
	a.Lines = lines.String()
	return a, nil
}

// Append tells the holder before it returns if the lease may have passed, so that the run starts nothing on its word.
func (l *lease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	l.appending.Lock()
	defer l.appending.Unlock()
	if l.ended {
		return runError(l.id, graph.ErrLeaseLost)
	}
	encoder, err := l.encoderFor(ctx, entries)
	if err != nil {
		return err
	}
	info.ID = l.id
	a, err := newAddition(&encoder, entries, info)
	if err != nil {
		return err
	}
	l.writes++
	a.Token, a.Writes = l.token, l.writes
	r, err := l.term.store.appends.call(ctx, a.ID, a)
	switch {
	case err != nil:
		l.ended = true // the append may have been made, or may yet be
		return err
	case r.Outcome == refused:
		l.lose()
		return runError(l.id, graph.ErrLeaseLost)
	case r.Outcome == exists: // a program's own transaction has started it, which needs no lease
		return runError(l.id, graph.ErrLeased)
	case r.Outcome == expired:
		l.term.lapse()
	}
	if !encoder.AtStart() {
		l.encoder = &encoder
	}
	l.tell(r.Signal, 0)
	l.term.check()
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
	journal, err := l.term.store.journal(ctx, l.id, lasting)
	if errors.Is(err, graph.ErrNotFound) {
		err = nil
	}
	return codec.After(journal), err
}
