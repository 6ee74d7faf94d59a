package saga

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A path leads into a step. Its first part is "result" or "params", and each other is a key or an index.
type path []string

func parsePath(text string) (path, error) {
	parts := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(strings.TrimSpace(text)), ".")
	if parts[0] != "result" && parts[0] != "params" || slices.Contains(parts, "") {
		return nil, fmt.Errorf(`%q is not a path: write one like "result.booking.id", "result.seats[0]" or "params.user"`, text)
	}
	return parts, nil
}

func (p path) follow(step Step) (any, error) {
	value := step.Result
	if p[0] == "params" {
		value = step.Params
	}
	for i := 1; value != nil; i++ {
		if i == len(p) {
			return value, nil
		}
		switch v := decodeNested(value).(type) {
		case map[string]any:
			value = v[p[i]]
		case []any:
			value = nil
			if index, err := strconv.Atoi(p[i]); err == nil && index >= 0 && index < len(v) {
				value = v[index]
			}
		default:
			value = nil
		}
	}
	return nil, fmt.Errorf("there is no %s", strings.Join(p, "."))
}
