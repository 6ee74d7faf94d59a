package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip shortens text to about limit bytes by dropping its middle: an error's cause is at one end or the other.
func Clip(text string, limit int) string {
	const gap = " […] "
	if len(text) <= limit {
		return text
	}
	keep := max(limit-len(gap), 0) / 2
	head, tail := keep, len(text)-keep
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + gap + text[tail:]
}

// Plain returns valid UTF-8 without escape sequences, and with no control characters but "\n" and "\t".
func Plain(text string) string {
	if !strings.ContainsFunc(text, unwanted) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '\x1b':
			size = escapeLength(text[i:])
		case r == '\r' && !strings.HasPrefix(text[i:], "\r\n"), r == '\u0085', r == '\u2028', r == '\u2029':
			b.WriteByte('\n')
		case r == utf8.RuneError, !unwanted(r):
			b.WriteRune(r)
		}
		i += size
	}
	return b.String()
}

func unwanted(r rune) bool {
	if r < utf8.RuneSelf {
		return (r < ' ' || r == '\x7f') && r != '\n' && r != '\t'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// escapeLength measures the escape sequence at the start of text. One that is never closed ends with its line.
func escapeLength(text string) int {
	var closes func(byte) bool
	switch {
	case strings.HasPrefix(text, "\x1b["): // colours and cursor movement
		closes = func(c byte) bool { return c >= '@' }
	case strings.HasPrefix(text, "\x1b]"): // titles and links
		closes = func(c byte) bool { return c == '\a' || c == '\\' }
	case strings.HasPrefix(text, "\x1b("): // character sets
		return min(len(text), 3)
	default:
		return 1
	}
	for i := 2; i < len(text); i++ {
		switch {
		case text[i] == '\n':
			return i
		case closes(text[i]):
			return i + 1
		}
	}
	return len(text)
}

// Text applies [Plain], [Secrets] and [Clip] to text, and returns at most about limit bytes.
func Text(text string, limit int) string {
	// Masking comes before the last cut, which could leave a secret without the name that gives it away.
	const margin = 8 << 10
	return Clip(Secrets(Plain(Clip(text, limit+margin))), limit)
}

// Line is [Text] on one line, with single spaces between its words.
func Line(text string, limit int) string { return strings.Join(strings.Fields(Text(text, limit)), " ") }
