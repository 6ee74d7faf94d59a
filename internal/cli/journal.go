package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/textfile"
)

const maxJournalBytes = 256 << 20

// A journalFile takes a run's entries, one JSON object a line.
type journalFile struct {
	file *os.File
	err  error // the first
}

// createJournal replaces an earlier journal, but no other file.
func createJournal(path string) (*journalFile, error) {
	if holdsOtherText(path) {
		return nil, fmt.Errorf("--journal: %s exists and is not a journal: name another file", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) // the state may be private
	if err != nil {
		return nil, fmt.Errorf("--journal: %w", err)
	}
	return &journalFile{file: file}, nil
}

func holdsOtherText(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	return json.NewDecoder(io.LimitReader(file, maxJournalBytes)).Decode(new(event.Entry)) != nil
}

func (j *journalFile) listen(_ context.Context, entry event.Entry) {
	if j.err == nil {
		j.err = json.NewEncoder(j.file).Encode(entry)
	}
}

// close only warns: the run is what counts, and it has happened.
func (j *journalFile) close(a *app) {
	if err := errors.Join(j.err, j.file.Close()); err != nil {
		page{a.stderr}.linef("warning: the journal is incomplete: %v", err)
	}
}

// readJournal reads what a journalFile wrote, from stdin if path is "-".
func (a *app) readJournal(path string) ([]event.Entry, error) {
	read := func() ([]byte, error) { return textfile.Read(path, maxJournalBytes) }
	if path == "-" {
		read = func() ([]byte, error) { return textfile.ReadAll(a.stdin, maxJournalBytes) }
	}
	text, err := read()
	if err == nil {
		text, err = textfile.Decode(text)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var entries []event.Entry
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var entry event.Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, fmt.Errorf("%s:%d: not an entry of a journal: %w", path, i+1, err)
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s: the journal is empty", path)
	}
	return entries, nil
}
