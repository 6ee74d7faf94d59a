package recovery

import (
	"strings"

	"github.com/goapher/goapher/internal/text/prefilter"
	"github.com/goapher/goapher/internal/text/redact"
)

const (
	// maxError is how much of an error is read. Of a longer one, the middle is dropped; likewise of a long line.
	maxError = 4 << 20
	maxLine  = 4 << 10
	// maxExcerpt is how much is compared for similarity, or sent to a model.
	maxExcerpt = 2 << 10
)

// errorText is an error without its colour codes and stack frames, whose source lines would mislead a pattern.
type errorText struct {
	text    string
	lines   []span
	indexed *prefilter.Text
}

type span struct{ start, end int }

func newErrorText(message string) *errorText {
	message = strings.ReplaceAll(redact.Plain(redact.Clip(message, maxError)), "\u00a0", " ")
	var e errorText
	var kept strings.Builder
	inPythonFrame := false
	for line := range strings.Lines(message) {
		content := strings.TrimSpace(line)
		indented := line[0] == ' ' || line[0] == '\t'
		inPythonFrame = strings.HasPrefix(line, `  File "`) || inPythonFrame && strings.HasPrefix(line, "    ")
		if content == "" || inPythonFrame || indented && isFrame(content) {
			continue
		}
		start := kept.Len()
		kept.WriteString(redact.Clip(content, maxLine))
		e.lines = append(e.lines, span{start, kept.Len()})
		kept.WriteByte('\n')
	}
	e.text = strings.TrimSuffix(kept.String(), "\n")
	e.indexed = prefilter.NewText(e.text)
	return &e
}

// isFrame knows the stack frames of Node, Java and Go.
func isFrame(line string) bool {
	return strings.HasPrefix(line, "at ") || strings.Contains(line, ".go:") && strings.Contains(line, " +0x")
}

// excerpt returns the two ends of the error, with secrets masked.
func (e *errorText) excerpt() string { return redact.Text(e.text, maxExcerpt) }
