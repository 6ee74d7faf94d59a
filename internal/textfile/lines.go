package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// EachLine streams text in the encodings that [Decode] knows, and calls visit with each line that is not blank, and its
// number. A line is trimmed, and valid only during the call. Its bytes are not checked. It may take up to limit of them.
func EachLine(r io.Reader, limit int, visit func(number int, line []byte) error) error {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(4) // the scanner meets the same error
	r = buffered
	if wide := wideEncoding(head); wide != nil {
		r = wide.NewDecoder().Reader(r)
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, limit)
	lines.Split(splitLines)
	number := 1
	for ; lines.Scan(); number++ {
		// Files that were joined have a byte order mark at the start of each part.
		if line := bytes.Trim(lines.Bytes(), " \t\uFEFF\x1a"); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, &SizeError{limit})
	}
	return lines.Err()
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	default:
		return end + 1, data[:end], nil
	}
}
