package httpcall

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/internal/text/textfile"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A Reading says what to take from the body of a successful response, by paths such as "items.0.id".
type Reading struct {
	Save   actionspec.Save
	Expect goap.Conditions // by path
}

// An UnexpectedError is a body that does not meet a condition.
type UnexpectedError struct {
	error
	// Missing says that there is nothing at the path.
	Missing bool
}

// Read returns the keys to save. A body that is not as expected is an *UnexpectedError.
func (r Reading) Read(body io.Reader, mask func(string) string) (goap.State, error) {
	if len(r.Save)+len(r.Expect) == 0 {
		return nil, nil
	}
	raw, err := textfile.ReadAll(body, actionspec.MaxOutputBytes)
	if err != nil {
		return nil, errors.New("its body could not be read: " + mask(err.Error()))
	}
	response, isJSON := DecodeBody(raw)
	for _, path := range slices.Sorted(maps.Keys(r.Expect)) {
		if !isJSON && path != actionspec.Whole {
			return nil, errors.New("its body is not JSON")
		}
		want, got := goap.Conditions{path: r.Expect[path]}, placeholder.At(response, path)
		if !want.Holds(goap.State{path: got}) {
			text, _ := valuetext.JSON(got) // it came from JSON
			reason := fmt.Errorf("expected %v, got %s", want, printable.Truncate(mask(text), excerptShown))
			return nil, &UnexpectedError{error: reason, Missing: got == nil}
		}
	}
	saved, err := r.Save.From(response)
	if err != nil {
		return nil, fmt.Errorf("its body %w", err)
	}
	return saved, nil
}

// DecodeBody returns JSON as data, with its numbers as a state holds them, and anything else as text.
func DecodeBody(raw []byte) (body any, isJSON bool) {
	text := strings.TrimPrefix(string(raw), "\uFEFF")
	var holder goap.State
	if json.Valid([]byte(text)) && json.Unmarshal([]byte(`{"body":`+text+`}`), &holder) == nil {
		return holder["body"], true
	}
	return strings.ToValidUTF8(text, "\uFFFD"), false
}

// A failure quotes the start of the response. More is read than is shown, so that a secret is masked before it is cut.
const excerptRead, excerptShown = 32 << 10, 300

// Excerpt returns what the message of a failed response quotes of it, after a colon, or "".
func Excerpt(resp *http.Response, mask func(string) string) string {
	if to, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		to.User, to.RawQuery = nil, ""
		return ": not following the redirect to " + printable.Truncate(mask(to.String()), excerptShown)
	}
	start, _ := io.ReadAll(io.LimitReader(resp.Body, excerptRead)) // the status is the failure; the body only adds to it
	words := strings.Fields(mask(strings.ToValidUTF8(string(start), "")))
	if len(words) == 0 {
		return ""
	}
	return ": " + printable.Truncate(strings.Join(words, " "), excerptShown)
}
