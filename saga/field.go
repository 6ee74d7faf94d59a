package saga

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A field is a string or a number somewhere in a call's parameters or result.
type field struct {
	// path leads to it, and name is the last key on the way. Both are empty for a bare value.
	path, name string
	value      any
	// text is the same for 7 and "7".
	text string
}

// fieldsOf lists the fields of a decoded JSON value, in a fixed order.
func fieldsOf(value any) []field {
	var fields []field
	var walk func(path, name string, value any)
	walk = func(path, name string, value any) {
		switch v := decodeNested(value).(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(shortened(path)+"."+key, key, v[key])
			}
		case []any:
			for i, item := range v {
				walk(shortened(path)+"["+strconv.Itoa(i)+"]", name, item)
			}
		case json.Number:
			fields = append(fields, field{path, name, v, v.String()})
		case string:
			if v != "" {
				fields = append(fields, field{path, name, v, v})
			}
		}
	}
	walk("", "", value)
	return fields
}

// shortened keeps paths, which serve only in messages, from growing with the depth of a value.
func shortened(path string) string {
	const limit = 200
	if len(path) > limit {
		return "…" + strings.ToValidUTF8(path[len(path)-limit/2:], "")
	}
	return path
}

// decodeNested returns the object or list that a text holds as JSON, as the results of tools often do, or else value itself.
func decodeNested(value any) any {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		var inner any
		if data := []byte(text); json.Valid(data) && decode(data, &inner) == nil {
			return inner
		}
	}
	return value
}

// words splits a key, in any of the usual styles, into lower-case words.
func words(key string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range key {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isID reports whether a key names the id of a thing, rather than that of a request.
func isID(key string) bool {
	w := words(key)
	if len(w) == 0 {
		return false
	}
	first, last := w[0], w[len(w)-1]
	switch last {
	case "id", "ids", "uuid", "guid", "arn", "ref", "reference":
		return len(w) == 1 || !slices.Contains([]string{"request", "trace", "span", "correlation", "session"}, w[len(w)-2])
	case "number", "code":
		return slices.Contains([]string{"confirmation", "booking", "reservation", "reference", "order", "ticket", "tracking"}, first)
	}
	return false
}
