package printable

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width returns the number of terminal columns that a printable line takes.
func Width(s string) int { return uniseg.StringWidth(s) }

// Cut shortens a printable line to at most limit columns, ending it with an ellipsis if anything was lost.
// It never splits a grapheme cluster, such as a flag.
func Cut(s string, limit int) string {
	if Width(s) <= limit {
		return s
	}
	used := 0
	for clusters := uniseg.NewGraphemes(s); clusters.Next(); {
		used += clusters.Width()
		if used >= limit {
			start, _ := clusters.Positions()
			return s[:start] + "…"
		}
	}
	return s
}

// Pad adds spaces to a printable line until it takes at least n columns.
func Pad(s string, n int) string {
	return s + strings.Repeat(" ", max(n-Width(s), 0))
}
