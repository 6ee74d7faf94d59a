package goaptest

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/goapher/goapher/internal/text/printable"
)

// difference returns a unified diff of two lists.
func difference(want, got []string) string {
	text := func(lines []string) []byte {
		var b []byte
		for _, line := range lines {
			b = append(append(b, printable.Line(line)...), '\n')
		}
		return b
	}
	_, rest, _ := strings.Cut(string(diff.Diff("expected", text(want), "actual", text(got))), "\n")
	return strings.TrimSuffix(rest, "\n")
}
