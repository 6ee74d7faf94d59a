package compile

import (
	"slices"
	"sort"
	"strings"

	"github.com/goapher/goapher/internal/plan/value"
)

// Domain is a set of compiled actions. It does not change once it is built.
type Domain struct {
	Actions []Action // in the order of their names, so that no other order matters
	Keys    []Key
	Tests   []Test
	// Declared are the weights of the declared costs.
	Declared Weights

	keyIndex map[string]int32
	tiny     *tinyForm
}

// Action has its needs and effects in the order of the names of their keys.
type Action struct {
	Name    string
	Needs   []int32 // indexes into Domain.Tests
	Effects []Effect
	Cost    float64
	Dynamic bool // its cost is computed for each request
	Once    bool // a plan may hold it only once
	uses    []use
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

// Find returns the index of the named action.
func (d *Domain) Find(name string) (int, bool) {
	return sort.Find(len(d.Actions), func(i int) int { return strings.Compare(name, d.Actions[i].Name) })
}

// NamesOf returns the name of each action.
func (d *Domain) NamesOf(actions []int32) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = d.Actions[a].Name
	}
	return names
}

// Repeated returns the actions that a plan may hold once, and steps holds more
// often.
func (d *Domain) Repeated(steps []int32) []int32 {
	var buf [16]int32
	once := buf[:0]
	for _, a := range steps {
		if d.Actions[a].Once {
			once = append(once, a)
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
