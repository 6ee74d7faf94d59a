package domain

import (
	"io"
	"strings"
	"sync"
)

// A maskingWriter masks the secrets in a stream, however it is cut into writes. It holds back only an end that may be the
// start of a secret.
type maskingWriter struct {
	to     io.Writer
	hidden func() secrets

	mu       sync.Mutex
	forms    secrets
	replacer *strings.Replacer // nil until the first write
	held     string
}

func (s secrets) writer(to io.Writer) io.WriteCloser {
	return &maskingWriter{to: to, hidden: func() secrets { return s }}
}

func (w *maskingWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.replacer == nil {
		hidden := w.hidden()
		w.forms, w.replacer = hidden.forms(), hidden.replacer()
	}
	text := w.held + string(p)
	cut := w.safeLength(text)
	w.held = text[cut:]
	return len(p), w.pass(text[:cut])
}

// Close passes on what is held back.
func (w *maskingWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.held
	w.held = ""
	return w.pass(text)
}

func (w *maskingWriter) pass(text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w.to, w.replacer.Replace(text))
	return err
}

// safeLength returns how much of text will be masked alike whatever follows it. It reads as the replacer does: from the
// left, taking the longest secret at each place.
func (w *maskingWriter) safeLength(text string) int {
	for i := 0; i < len(text); {
		rest, step := text[i:], 1
		for _, form := range w.forms {
			if rest[0] != form.value[0] {
				continue
			}
			if strings.HasPrefix(rest, form.value) {
				step = len(form.value)
				break
			}
			if strings.HasPrefix(form.value, rest) {
				return i
			}
		}
		i += step
	}
	return len(text)
}
