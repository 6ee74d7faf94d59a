package pgstore

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// quoteMark begins a text that is stored as a Go string literal, because PostgreSQL would refuse it as it is.
const quoteMark = "\x1b"

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, "\x00") && !strings.HasPrefix(text, quoteMark)
}

// escape returns any string as text that PostgreSQL takes. Ordinary text stays as it is.
func escape(text string) string {
	if isPlain(text) {
		return text
	}
	return quoteMark + strconv.Quote(text)
}

func unescape(stored string) string {
	if literal, quoted := strings.CutPrefix(stored, quoteMark); quoted {
		if text, err := strconv.Unquote(literal); err == nil {
			return text
		}
	}
	return stored
}

// escapePart returns what a part of a text looks like within the escaped whole.
func escapePart(part string) string {
	if isPlain(part) {
		return part
	}
	literal := strconv.Quote(part)
	return literal[1 : len(literal)-1]
}

// nanoseconds returns a time as it is stored. It saturates, where UnixNano overflows.
func nanoseconds(t time.Time) int64 { return t.Sub(time.Unix(0, 0)).Nanoseconds() }

func timeOf(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }
