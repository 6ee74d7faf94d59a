package domain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/textfile"
)

// wholeBody is the path of the response itself.
const wholeBody = "."

// A reading says what to take from the body of a successful response, by paths such as "items.0.id".
type reading struct {
	save   map[string]string // paths, by state key
	expect goap.Conditions   // by path
}

func readingKeys() []key[reading] {
	return []key[reading]{
		field("save", `State keys to set, each from a path in the JSON response such as items.0.id; "." is the whole body.`,
			mapOf(text()), func(r *reading, paths map[string]string) { r.save = paths }),
		field("expect", "Conditions on paths in the JSON response.",
			conditions(), func(r *reading, c goap.Conditions) { r.expect = c }),
	}
}

// read returns the keys to save. A body that is not as expected is a *refusal.
func (r reading) read(body io.Reader, hidden secrets) (goap.State, error) {
	if len(r.save)+len(r.expect) == 0 {
		return nil, nil
	}
	raw, err := textfile.ReadAll(body, maxOutputBytes)
	if err != nil {
		return nil, errors.New("its body could not be read: " + hidden.mask(err.Error()))
	}
	response, isJSON := decodeBody(raw)
	for _, path := range slices.Sorted(maps.Keys(r.expect)) {
		if !isJSON && path != wholeBody {
			return nil, errors.New("its body is not JSON")
		}
		want, got := goap.Conditions{path: r.expect[path]}, at(response, path)
		if !want.Holds(goap.State{path: got}) {
			text, _ := jsonText(got) // it came from JSON
			reason := fmt.Errorf("expected %v, got %s", want, shortened(hidden.mask(text), excerptShown))
			// A field that is missing altogether is more likely a wrong path than a no.
			return nil, &refusal{reason: reason, definite: got != nil}
		}
	}
	saved := goap.State{}
	for _, key := range slices.Sorted(maps.Keys(r.save)) {
		if saved[key] = at(response, r.save[key]); saved[key] == nil {
			return nil, fmt.Errorf("its body has nothing at %q to save as %q", r.save[key], key)
		}
	}
	return saved, nil
}

// decodeBody returns JSON as data, with its numbers as a state holds them, and anything else as text.
func decodeBody(raw []byte) (body any, isJSON bool) {
	text := strings.TrimPrefix(string(raw), "\uFEFF")
	var holder goap.State
	if json.Valid([]byte(text)) && json.Unmarshal([]byte(`{"body":`+text+`}`), &holder) == nil {
		return holder["body"], true
	}
	return strings.ToValidUTF8(text, "\uFFFD"), false
}

// at returns what a path leads to, or nil.
func at(value any, path string) any {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(container) {
				return nil
			}
			value = container[i]
		default:
			return nil
		}
	}
	return value
}
