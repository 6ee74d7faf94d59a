package engine

import (
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// World is a run's state, with what it takes to undo a step's writes and to recognise a state seen before.
type World struct {
	State goap.State
	// Writes holds, for each key that an undoable or unsafe step has written, the writes from then on that still stand.
	Writes map[string][]Write
	// Hash stands for State. visited lists the states from which steps began, until visits needs to count them.
	Hash        uint64
	visited     []uint64
	visits      map[uint64]int
	lastVisited uint64

	// found marks the keys that have been outcomes, in which false and 0 are not the same as nothing.
	found map[string]bool

	history   history
	snapshots snapshots
}

// Write is one change to a key: an addition of Delta, or else a new value.
type Write struct {
	// Step made it. It is zero for a sensor or a person.
	event.Step
	Unsafe   bool
	Old, New any
	Add      bool
	Delta    float64
}

func newWorld(initial goap.State) World {
	w := World{State: make(goap.State, len(initial))}
	for key, value := range initial {
		w.set(key, value)
	}
	return w
}

// repeats counts the steps that began from the present state. Most runs never ask.
func (w *World) repeats() int {
	for _, hash := range w.visited {
		put(&w.visits, hash, w.visits[hash]+1)
	}
	w.visited = w.visited[:0]
	return w.visits[w.Hash]
}

func (w *World) set(key string, value any) {
	old := w.State[key]
	w.history.replace(key, old)
	w.snapshots.note(key)
	w.Hash ^= w.hash(key, old) ^ w.hash(key, value)
	if value == nil {
		delete(w.State, key)
	} else {
		w.State[key] = value
	}
}

func (w *World) hash(key string, value any) uint64 {
	h := hashFact(key, value)
	if h == 0 && value != nil && w.found[key] {
		return mix(hashText(key))
	}
	return h
}

// findOut marks keys as outcomes.
func (w *World) findOut(keys []string) {
	for _, key := range keys {
		w.Hash ^= w.hash(key, w.State[key])
		put(&w.found, key, true)
		w.Hash ^= w.hash(key, w.State[key])
	}
}

// write applies a step's changes, and notes in done how they differed from what was there.
func (w *World) write(done *Done, added []string, track bool) {
	for key, value := range done.Changes {
		write := Write{Step: done.Step, Unsafe: done.Unsafe, Old: w.State[key], New: value}
		if slices.Contains(added, key) {
			write.Add, write.Delta = true, difference(value, write.Old)
			if done.Added == nil {
				done.Added = map[string]float64{}
			}
			done.Added[key] = write.Delta
		} else if goap.Equal(value, write.Old) {
			done.Same = append(done.Same, key)
		}
		if track || len(w.Writes[key]) > 0 {
			if w.Writes == nil {
				w.Writes = map[string][]Write{}
			}
			w.Writes[key] = append(w.Writes[key], write)
		}
		w.set(key, value)
	}
}

// observe applies changes that came from outside. A new reading of a number that steps add to counts as an addition,
// so that undoing those steps still takes their share back.
func (w *World) observe(changes goap.State) {
	for key, value := range changes {
		if writes := w.Writes[key]; len(writes) > 0 {
			write := Write{Old: w.State[key], New: value}
			if writes[len(writes)-1].Add && isNumber(value) {
				write.Add, write.Delta = true, difference(value, write.Old)
			}
			w.Writes[key] = append(writes, write)
		}
		w.set(key, value)
	}
}

// without returns the key's writes and its value as they would be had the attempt never written it.
// It leaves w as it is.
func (w *World) without(key string, id int) ([]Write, any) {
	writes := w.Writes[key]
	at := len(writes) - 1
	for writes[at].ID != id {
		at--
	}
	rest, value := writes[:at:at], writes[at].Old
	for _, later := range writes[at+1:] {
		later.Old = value
		if later.Add {
			later.New = plus(value, later.Delta)
		}
		rest, value = append(rest, later), later.New
	}
	return rest, value
}

// restored returns the values that undoing a step would change.
func (w *World) restored(done *Done) goap.State {
	changes := goap.State{}
	for key := range done.Changes {
		if _, value := w.without(key, done.ID); Differs(w.State[key], value) {
			changes[key] = value
		}
	}
	return changes
}

func (w *World) revert(done *Done) {
	for key := range done.Changes {
		writes, value := w.without(key, done.ID)
		w.Writes[key] = writes
		w.set(key, value)
	}
}

// sketch returns a copy on which undos can be tried out.
func (w *World) sketch() *World { return &World{State: w.State.Clone(), Writes: maps.Clone(w.Writes)} }
