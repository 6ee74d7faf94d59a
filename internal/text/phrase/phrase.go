package phrase

import (
	"fmt"
	"strings"
	"time"
)

// List joins items for a sentence, naming only the first few.
func List(items []string) string {
	const most = 4
	if n := len(items); n > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", n-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Agree chooses the form that agrees with the subjects.
func Agree(subjects []string, singular, plural string) string {
	if len(subjects) == 1 {
		return singular
	}
	return plural
}

// Span writes a duration as a person would: 48h, and not 48h0m0s.
func Span(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
