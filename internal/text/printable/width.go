package printable

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width returns the number of terminal columns that a printable line takes.
func Width(s string) int {
	n := 0
	for _, r := range s {
		n += columns(r)
	}
	return n
}

// Cut shortens a printable line to at most limit columns, ending it with an ellipsis if anything was lost.
func Cut(s string, limit int) string {
	if Width(s) <= limit {
		return s
	}
	used := 0
	for i, r := range s {
		if used += columns(r); used >= limit {
			return s[:i] + "…"
		}
	}
	return s
}

// Pad adds spaces to a printable line until it takes at least n columns.
func Pad(s string, n int) string {
	return s + strings.Repeat(" ", max(n-Width(s), 0))
}

func columns(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
