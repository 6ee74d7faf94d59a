package report

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune"
)

// Text returns a recommendation as lines for a terminal: its figures beside today's, and the reason for each group and action.
func Text(r *tune.Recommendation) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s", headline(r), Table(columnsOf(r)...))
	for _, a := range r.Groups {
		settings := limits(a.Today) + " (unchanged)"
		if a.Changed {
			settings = limits(a.Today) + " → " + limits(a.Recommended)
		}
		fmt.Fprintf(&b, "\ngroup %s: %s\n%s\n", printable.Line(a.Group), settings, wrap(printable.Line(a.Why)))
	}
	for _, a := range r.Advice {
		settings := retries(a.Today) + " (unchanged)"
		if a.Changed {
			settings = retries(a.Today) + " → " + retries(a.Recommended)
		}
		fmt.Fprintf(&b, "\n%s: %s\n%s\n", printable.Line(a.Action), settings, wrap(printable.Line(a.Why)))
	}
	if len(r.Advice) == 0 {
		b.WriteString("\nNo action can fail, so there is nothing to tune.\n")
	}
	return b.String()
}

// wrap indents a sentence, and breaks it into lines.
func wrap(sentence string) string {
	const columns = 96
	lines := []string{" "}
	for word := range strings.FieldsSeq(sentence) {
		if last := lines[len(lines)-1]; len(last) > 1 && printable.Width(last)+1+printable.Width(word) > columns {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
