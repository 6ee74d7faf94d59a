package perform

import (
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/redact"
)

// MaxLog is how many bytes are kept of the end of a call's log.
const MaxLog = 4 << 10

// logMargin is how much more is read, so that a secret is masked with the name that gives it away.
const logMargin = 4 << 10

// Write adds to the call's log.
func (s *Scope) Write(text []byte) (int, error) {
	const kept = MaxLog + logMargin
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, text[max(len(text)-2*kept, 0):]...)
	if len(s.log) > 2*kept {
		s.log = append(s.log[:0], s.log[len(s.log)-kept:]...)
	}
	return len(text), nil
}

// Log returns the end of the call's log, as plain text with its secrets masked, and those of the call's state.
func (s *Scope) Log(state goap.State) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.log == nil {
		return ""
	}
	text := strings.TrimRight(redact.Secrets(redact.FieldMasker(state).Text(redact.Plain(string(s.log)))), " \n")
	if extra := len(text) - MaxLog; extra > 0 {
		text = "…" + text[extra:]
	}
	return strings.ToValidUTF8(text, "")
}
