// Package finding is what the stores share of searching for runs, and a search of any store by its journals.
package finding

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/redact"
)

// MaxText bounds the bytes of a state that are searched. A store adds errors to a run's text while that has under twice as many.
const MaxText = 4 << 10

const maxError = 512

// Fold returns text in the form in which it is compared: on one line, with no letter case, and with one spelling of each letter.
func Fold(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", " "), " ")
	return strings.Join(strings.Fields(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))), " ")
}

// Text returns what some entries add to the text by which their run is found: lines, each folded and ended.
func Text(entries []event.Entry) string {
	var t text
	for _, entry := range entries {
		switch e := entry.Event.(type) {
		case event.Created:
			t.add(entry.Run, e.Name, e.Title)
			t.addState(e)
		case event.AttemptFinished:
			if e.Error != "" && t.Len() < 2*MaxText {
				t.add(redact.Text(e.Error, maxError))
			}
		}
	}
	return t.String()
}

type text struct{ strings.Builder }

func (t *text) add(lines ...string) {
	for _, line := range lines {
		if line = Fold(line); line != "" && !strings.Contains(t.String(), line) {
			t.WriteString(line + "\n")
		}
	}
}

// addState takes the values breadth first, so that a long list does not crowd an order's number out.
func (t *text) addState(created event.Created) {
	var values []any
	for _, key := range slices.Sorted(maps.Keys(created.State)) {
		if _, isBool := created.State[key].(bool); !isBool {
			values = append(values, redact.Field(key, created.State[key]))
		}
	}
	for ; len(values) > 0 && t.Len() < MaxText; values = values[1:] {
		switch v := values[0].(type) {
		case string:
			if v != redact.Mask {
				t.add(redact.Text(v, MaxText/4))
			}
		case json.Number:
			t.add(string(v))
		case []any:
			values = append(values, v...)
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				values = append(values, v[key])
			}
		}
	}
}
