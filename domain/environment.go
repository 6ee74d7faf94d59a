package domain

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/internal/text/valuetext"
)

const (
	statePrefix = "STATE_"
	// Every system that we run on passes this much to a new process.
	maxVariableBytes    = 30 << 10
	maxEnvironmentBytes = 128 << 10
)

// environment returns ours, with the call and the state's scalars in place of any that we inherited.
//
// A value that cannot be passed on is left out. If the command's own text names it, that is an error, since a shell
// would quietly use nothing in its place.
func environment(call graph.Call, items goap.Items, s goap.State, text string) ([]string, error) {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, statePrefix) || strings.HasPrefix(v, budgetPrefix) || ofAnItem(v, items)
	})
	env = append(env,
		"GOAPHER_RUN_ID="+call.RunID,
		"GOAPHER_ACTION="+withoutNUL(call.Action),
		"GOAPHER_ATTEMPT="+strconv.Itoa(call.Attempt),
		"GOAPHER_IDEMPOTENCY_KEY="+withoutNUL(call.IdempotencyKey),
		"GOAPHER_UNDOES="+withoutNUL(call.Undoes),
		"GOAPHER_LAST_ERROR="+lastError(call),
		"GOAPHER_ADVICE="+withoutNUL(call.Advice),
	)

	passed := variables{env: env, room: maxEnvironmentBytes}
	if err := passed.add(itemPrefix, withInnerFields(placeholder.ItemValues(items, s)), text); err != nil {
		return nil, err
	}
	if err := passed.add(statePrefix, s, text); err != nil {
		return nil, err
	}
	return append(passed.env, "GOAPHER_OMITTED="+printable.Truncate(strings.Join(passed.omitted, " "), maxVariableBytes)), nil
}

// ofAnItem reports whether an entry of the environment could pass for a field that one of the items lacks.
func ofAnItem(entry string, items goap.Items) bool {
	for name := range items {
		if strings.HasPrefix(entry, variableName(itemPrefix, name)+"_") {
			return true
		}
	}
	return false
}

// withInnerFields adds what is inside each mapping under a key of its own, such as host.disk.free, unless there is one.
func withInnerFields(values goap.State) goap.State {
	for keys := slices.Sorted(maps.Keys(values)); len(keys) > 0; keys = keys[1:] {
		inner, _ := values[keys[0]].(map[string]any)
		for name, value := range inner {
			if key := keys[0] + "." + name; values[key] == nil {
				values[key], keys = value, append(keys, key)
			}
		}
	}
	return values
}

// variables is an environment that is being filled.
type variables struct {
	env, omitted []string
	room         int
}

// add passes on the scalars among values, first those that text names.
func (v *variables) add(prefix string, values goap.State, text string) error {
	keys := keysByVariable(prefix, values)
	add := func(name string) error {
		value, err := variable(values, keys[name], v.room)
		if err == nil {
			v.env, v.room = append(v.env, name+"="+value), v.room-len(name)-len(value)-2
		}
		delete(keys, name)
		return err
	}
	for _, name := range variablesIn(text) {
		if keys[name] == nil {
			continue
		}
		if err := add(name); err != nil {
			return fmt.Errorf("cannot set $%s: %w; read it from the file $GOAPHER_STATE", name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if add(name) != nil {
			v.omitted = append(v.omitted, name)
		}
	}
	return nil
}

// variable returns the value of the variable that stands for keys, if there is room for it.
func variable(s goap.State, keys []string, room int) (string, error) {
	value, ok := valuetext.Scalar(s[keys[0]])
	switch {
	case len(keys) > 1:
		return "", fmt.Errorf("the keys %q and %q both have that name", keys[0], keys[1])
	case !ok:
		return "", fmt.Errorf("%q is not a single value", keys[0])
	case strings.ContainsRune(value, 0):
		return "", fmt.Errorf("%q holds a NUL character", keys[0])
	case len(keys[0])+len(value) > min(maxVariableBytes, room):
		return "", fmt.Errorf("%q, of %d bytes, does not fit in the environment", keys[0], len(value))
	}
	return value, nil
}

func keysByVariable(prefix string, s goap.State) map[string][]string {
	keys := make(map[string][]string, len(s))
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if s[key] != nil {
			name := variableName(prefix, key)
			keys[name] = append(keys[name], key)
		}
	}
	return keys
}

// variableName returns the prefix and the key in capitals, with _ for each character that a shell does not allow.
func variableName(prefix, key string) string {
	return prefix + strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(key))
}

func variablesIn(text string) []string {
	return stateVariable().FindAllString(text, -1)
}

var stateVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(` + statePrefix + `|` + itemPrefix + `)\w+`)
})

func lastError(call graph.Call) string {
	if call.LastError == nil {
		return ""
	}
	return printable.Truncate(withoutNUL(call.LastError.Error()), 4<<10)
}

func withoutNUL(s string) string { return strings.ReplaceAll(s, "\x00", "") }
