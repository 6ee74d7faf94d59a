package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/textfile"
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
	if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, bad.Line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var entries []event.Entry
	err = textfile.EachLine(bytes.NewReader(text), maxJournalBytes+1, func(number int, line []byte) error {
		var entry event.Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return fmt.Errorf("%s:%d: not an entry of a journal, which has one on each line: %w", path, number, err)
		}
		entries = append(entries, entry)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s: the journal is empty", path)
	}
	return entries, nil
}
