package redact

import (
	"io"
	"strings"
	"sync"
)

// Writer returns a writer that masks a stream, however it is cut into writes. It holds back only an end that may be the
// start of a secret, until Close. It is safe for concurrent use.
func (m Masker) Writer(to io.Writer) io.WriteCloser {
	return LazyWriter(to, func() Masker { return m })
}

// LazyWriter is [Masker.Writer] for secrets that are known only later. It calls masker at the first write.
func LazyWriter(to io.Writer, masker func() Masker) io.WriteCloser {
	return &writer{to: to, masker: sync.OnceValue(masker)}
}

type writer struct {
	to     io.Writer
	masker func() Masker

	mu   sync.Mutex
	held string
}

func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.held + string(p)
	cut := w.masker().safeLength(text)
	w.held = text[cut:]
	return len(p), w.emit(text[:cut])
}

// Close passes on what is held back.
func (w *writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.held
	w.held = ""
	return w.emit(text)
}

func (w *writer) emit(text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w.to, w.masker().Text(text))
	return err
}

// safeLength returns how much of text will be masked alike whatever follows it. It reads as the replacer does: from the
// left, taking the longest secret at each place.
func (m Masker) safeLength(text string) int {
	for i := 0; i < len(text); {
		rest, step := text[i:], 1
		for _, secret := range m.spellings {
			if rest[0] != secret[0] {
				continue
			}
			if strings.HasPrefix(rest, secret) {
				step = len(secret)
				break
			}
			if strings.HasPrefix(secret, rest) {
				return i
			}
		}
		i += step
	}
	return len(text)
}
