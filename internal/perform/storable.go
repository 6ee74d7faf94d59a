package perform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/goapher/goapher/goap"
)

// Storable returns an error that names each key of state that JSON cannot hold.
func Storable(state goap.State) error { return dropUnstorable(maps.Clone(state)) }

// dropUnstorable removes the keys that JSON cannot hold, and returns an error that names them.
func dropUnstorable(state goap.State) error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if err := storable(key, state[key]); err != nil {
			errs = append(errs, fmt.Errorf("the value of %q cannot be stored: %w", key, err))
			delete(state, key)
		}
	}
	return errors.Join(errs...)
}

func storable(key string, value any) error {
	if text, _ := value.(string); !utf8.ValidString(text) || !utf8.ValidString(key) {
		return errors.New("it is not valid UTF-8 (keep binary data as []byte)")
	}
	_, err := protect(context.Background(), func(context.Context) ([]byte, error) { return json.Marshal(value) })
	return err
}
