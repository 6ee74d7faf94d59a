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
	lines.Split(new(splitter).split)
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

// A splitter remembers how far it has looked, since a long line may come in thousands of small reads.
type splitter struct{ searched int }

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	end := len(data)
	if i := bytes.IndexAny(data[s.searched:], "\r\n"); i >= 0 {
		end = s.searched + i
	}
	s.searched = 0
	switch rest := data[end:]; {
	case !atEOF && (len(rest) == 0 || string(rest) == "\r"), len(data) == 0:
		s.searched = end
		return 0, nil, nil
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return end + 2, data[:end], nil
	default:
		return min(end+1, len(data)), data[:end], nil
	}
}
