package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// A SizeError reports input that is larger than its reader allows.
type SizeError struct {
	Limit int // in bytes
}

func (e *SizeError) Error() string {
	switch {
	case e.Limit%(1<<20) == 0:
		return fmt.Sprintf("larger than the limit of %d MiB", e.Limit>>20)
	case e.Limit%(1<<10) == 0:
		return fmt.Sprintf("larger than the limit of %d KiB", e.Limit>>10)
	}
	return fmt.Sprintf("larger than the limit of %d bytes", e.Limit)
}

// Read returns the bytes of a file, undecoded. A regular file of more than limit bytes is refused without being read.
func Read(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()

	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > int64(limit) {
		return nil, &SizeError{Limit: limit}
	}
	return ReadAll(f, limit)
}

// ReadAll reads r to its end, or fails with a [*SizeError] as soon as it has given more than limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, &SizeError{Limit: limit}
	}
	return data, nil
}

// LineAt returns the number, from 1, of the line that holds the byte at offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
