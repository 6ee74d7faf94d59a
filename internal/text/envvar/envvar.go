// Package envvar reads settings from the environment as people write them, in a file with CRLF line ends too.
package envvar

import (
	"fmt"
	"os"
	"strings"
)

// Text returns the first of the variables that is not blank.
func Text(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return value
		}
	}
	return ""
}

// Parse returns a variable's value, or unset if it is blank. For text that parse refuses, the error says what is wanted.
func Parse[T any](name string, unset T, want string, parse func(string) (T, bool)) (T, error) {
	text := Text(name)
	if text == "" {
		return unset, nil
	}
	value, ok := parse(text)
	if !ok {
		return unset, fmt.Errorf("%s is %q: want %s", name, text, want)
	}
	return value, nil
}

// Flag reads a switch, which is off unless it is set.
func Flag(name string) (bool, error) {
	return Parse(name, false, "true or false", func(text string) (on, ok bool) {
		switch strings.ToLower(text) {
		case "1", "true", "yes", "on":
			return true, true
		case "0", "false", "no", "off":
			return false, true
		}
		return false, false
	})
}
