package compile

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/goapher/goapher/internal/plan/value"
)

// Domain is a set of compiled actions. It does not change once it is built.
type Domain struct {
	// Actions are in the order of their names, so that no other order matters, unless there may be variants.
	Actions []Action
	Keys    []Key
	Tests   []Test
	// Declared are the weights of the declared costs.
	Declared Weights
	// Capacity is what [Domain.Bounded] was given, if it made this domain.
	Capacity map[string]float64

	keyIndex map[string]int32
	tiny     *tinyForm
	// byName is set where there may be variants, and holds the first of each action.
	byName map[string]int32
}

// Action has its needs and effects in the order of the names of their keys.
type Action struct {
	Name    string
	Needs   []int32 // indexes into Domain.Tests
	Effects []Effect
	Cost    float64
	Dynamic bool // its cost is computed for each request
	Once    bool // a plan may hold it only once
	// Chance is that of the outcomes which it assumes, or 1.
	Chance float64
	// First is the first of its variants. They have one name, and come one after another.
	First int32
	uses  []use
}

// Effect writes Keys[Key].Values[Index], or applies Keys[Key].Adds[Index].
type Effect struct {
	Key, Index int32
	Add        bool
}

type use struct {
	resource string
	amount   float64
}

// Find returns the index of the named action, or of its first variant.
func (d *Domain) Find(name string) (int, bool) {
	if d.byName != nil {
		i, ok := d.byName[name]
		return int(i), ok
	}
	return sort.Find(len(d.Actions), func(i int) int { return strings.Compare(name, d.Actions[i].Name) })
}

// Variants yields the index of each variant of the named action.
func (d *Domain) Variants(name string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		i, ok := d.Find(name)
		for ok && i < len(d.Actions) && d.Actions[i].Name == name && yield(int32(i)) {
			i++
		}
	}
}

// Written returns the values that actions set a key to.
func (d *Domain) Written(key string) []value.Value {
	var written []value.Value
	if k, ok := d.keyIndex[key]; ok {
		for _, l := range d.Keys[k].Values {
			if l.Written {
				written = append(written, l.Value)
			}
		}
	}
	return written
}

// AddsTo reports whether some action adds to a key.
func (d *Domain) AddsTo(key string) bool {
	k, ok := d.keyIndex[key]
	return ok && len(d.Keys[k].Adds) > 0
}

// NamesOf returns the name of each action, and one for a run of variants.
func (d *Domain) NamesOf(actions []int32) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = d.Actions[a].Name
	}
	return slices.Compact(names)
}

// Repeated returns the actions that a plan may hold once, and steps holds more
// often. An action's first variant stands for all.
func (d *Domain) Repeated(steps []int32) []int32 {
	var buf [16]int32
	once := buf[:0]
	for _, a := range steps {
		if d.Actions[a].Once {
			once = append(once, d.Actions[a].First)
		}
	}
	slices.Sort(once)
	var repeats []int32
	for i := 1; i < len(once); i++ {
		if once[i] == once[i-1] {
			repeats = append(repeats, once[i])
		}
	}
	return slices.Compact(repeats)
}

// Test is a condition on a numbered key.
type Test struct {
	value.Condition
	Key   int32
	index int32 // of the literal in the key's values, or -1
}
