package perform

import (
	"cmp"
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

// Fits returns an error, which names the largest key, if state with changes is more than limit bytes of JSON.
func Fits(state, changes goap.State, limit int) error {
	return dropOversize(state, maps.Clone(changes), limit)
}

// keepStorable takes out of changes what cannot be stored, and returns an error that says why.
func (p *Performer) keepStorable(state, changes goap.State) error {
	err := dropUnstorable(changes)
	if p.maxState > 0 {
		err = errors.Join(err, dropOversize(state, changes, p.maxState))
	}
	return err
}

// dropOversize removes the largest of changes until the state fits. An undo still gets the rest, such as an id.
func dropOversize(state, changes goap.State, limit int) error {
	after, sizes, total := state.Clone(), map[string]int{}, 0
	maps.Copy(after, changes)
	for key, value := range after {
		sizes[key] = sizeOf(key, value)
		total += sizes[key]
	}
	if total <= limit {
		return nil
	}
	keys := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	err := fmt.Errorf("the state is too large: %d bytes of JSON, where the limit is %d; its largest key is %.50q, of %d: "+
		"keep such a value elsewhere, and its address in the state", total, limit, keys[0], sizes[keys[0]])
	for _, key := range keys {
		if _, changed := changes[key]; changed && total > limit {
			delete(changes, key)
			total += sizeOf(key, state[key]) - sizes[key]
		}
	}
	return err
}

func sizeOf(key string, value any) int {
	if value == nil {
		return 0
	}
	text, _ := json.Marshal(map[string]any{key: value}) // the value is known to be storable
	return len(text)
}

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
