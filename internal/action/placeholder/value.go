package placeholder

import (
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
)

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
