package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/textfile"
)

const maxJournalBytes = 256 << 20

// readJournal reads what export wrote, from stdin if path is "-".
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
