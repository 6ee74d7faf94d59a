package placeholder

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
)

// ScalarText returns a boolean, a number or a string as a command or a URL should see it.
func ScalarText(value any) (string, bool) {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), true
	}
	return "", false
}

// JSONText returns value as compact JSON, with <, > and & left as they are.
func JSONText(value any) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(b.String(), "\n"), err
}

// At returns what a path leads to, or nil.
func At(value any, path string) any {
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

// InState returns the value of a key, or else of a path into one, such as "booking.seats.0". The longest key wins.
func InState(state goap.State, name string) any {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		if value := state[name[:end]]; value != nil {
			return At(value, name[end:])
		}
	}
	return nil
}
