package actionspec

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/placeholder"
)

// Whole is the path of an answer itself.
const Whole = "."

// Save holds, by state key, paths into an answer such as "items.0.id".
type Save map[string]string

// From returns the keys to set. The error, for a path that leads nowhere, reads on from a subject: "the answer ...".
func (s Save) From(answer any) (goap.State, error) {
	saved := goap.State{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		saved[key] = placeholder.At(answer, s[key])
		if saved[key] == nil {
			return nil, fmt.Errorf("has nothing at %q to save as %q", s[key], key)
		}
	}
	return saved, nil
}

// Producing returns effects in which each key is produced, unless they say something else of it.
func (s Save) Producing(effects goap.Effects) goap.Effects {
	for key := range s {
		effects = Producing(effects, key)
	}
	return effects
}

// Check refuses a key that is also the one for the whole answer.
func (s Save) Check(output string) error {
	if _, both := s[output]; both && output != "" {
		return fmt.Errorf("save: %q is also the output, which receives the whole answer", output)
	}
	if _, empty := s[""]; empty {
		return errors.New("save: a key is empty")
	}
	return nil
}
