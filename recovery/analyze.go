package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/internal/text/textfile"
)

const (
	maxTraceLine = 16 << 20
	// maxDistinct bounds the distinct names that an analysis counts, and so its memory.
	maxDistinct = 10_000
	others      = "(others)"
)

// An Analysis sums up the errors in a trace. Its lists have the most frequent first.
type Analysis struct {
	// Lines counts those that are not blank. Unreadable counts those that are no JSON object, and FirstUnreadable is the
	// number of the first.
	Lines           int `json:"lines"`
	Unreadable      int `json:"unreadable"`
	FirstUnreadable int `json:"first_unreadable,omitempty"`

	Errors    int `json:"errors"`
	Matched   int `json:"matched"`
	Permanent int `json:"permanent"`

	Categories []Count `json:"categories"`
	Patterns   []Count `json:"patterns"`
	Tools      []Count `json:"tools"`
	// Unmatched has the errors that need a pattern, with secrets masked and each number written as N.
	Unmatched []Count `json:"unmatched"`
}

// A Count is how often something occurred.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Analyze reads a trace of JSON lines: a journal that goapher exported, or objects with an "error" and a "tool". It
// streams, and takes lines of up to 16 MiB. It calls no model or embedder, and adds nothing to [Recoverer.Stats].
func (r *Recoverer) Analyze(ctx context.Context, trace io.Reader) (*Analysis, error) {
	var a Analysis
	categories, patterns, tools, unmatched := counter{}, counter{}, counter{}, counter{}
	err := textfile.EachLine(trace, maxTraceLine, func(number int, line []byte) error {
		a.Lines++
		message, tool, ok := readTraceLine(line)
		if !ok {
			a.Unreadable, a.FirstUnreadable = a.Unreadable+1, cmp.Or(a.FirstUnreadable, number)
		}
		if message == "" {
			return ctx.Err()
		}
		d := r.diagnose(ctx, Failure{Err: errors.New(message), Tool: tool}, false)
		a.Errors++
		categories.add(string(d.Category))
		tools.add(cmp.Or(redact.Clip(tool, 200), "(unnamed)"))
		if d.Permanent {
			a.Permanent++
		}
		if d.Matched {
			a.Matched++
			patterns.add(d.Matches[0].ID)
		} else {
			unmatched.add(normalize(message))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if a.Lines > 0 && a.Unreadable == a.Lines {
		return nil, fmt.Errorf("line %d is not a JSON object, nor is any other: a trace has one object on each line", a.FirstUnreadable)
	}
	a.Categories, a.Patterns, a.Tools, a.Unmatched = categories.sorted(), patterns.sorted(), tools.sorted(), unmatched.sorted()
	return &a, nil
}

// normalize returns the same text for errors that differ only in their ids and numbers.
func normalize(message string) string {
	fields := strings.Fields(redact.Text(newErrorText(message).text, 200))
	for i, field := range fields {
		if strings.ContainsFunc(field, unicode.IsDigit) {
			fields[i] = "N"
		}
	}
	return strings.Join(fields, " ")
}

type counter map[string]int

func (t counter) add(name string) {
	if t[name] == 0 && len(t) >= maxDistinct {
		name = others
	}
	t[name]++
}

func (t counter) sorted() []Count {
	counts := make([]Count, 0, len(t))
	for name, n := range t {
		counts = append(counts, Count{name, n})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return counts
}
