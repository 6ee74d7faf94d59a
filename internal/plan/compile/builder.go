package compile

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/value"
)

// Builder numbers the keys, values and conditions of actions. Give it the actions in the order of their names: for each
// its preconditions, then its effects, both in the order of their keys, and then [Builder.EndAction].
type Builder struct {
	domain     *Domain
	predicates map[keyed[string]]int32
	additions  map[keyed[Addition]]int32

	// The lists of the current action, at the end of slabs that all actions share.
	needs   []int32
	effects []Effect
}

type keyed[T comparable] struct {
	key  int32
	item T
}

// NewBuilder has room for the given numbers of actions, and of their preconditions and effects in all.
func NewBuilder(actions, needs, effects int) *Builder {
	return &Builder{
		domain: &Domain{
			Actions: make([]Action, 0, actions), Tests: make([]Test, 0, actions/2),
			Keys: make([]Key, 0, actions/2), keyIndex: make(map[string]int32, actions/2),
		},
		predicates: map[keyed[string]]int32{}, additions: map[keyed[Addition]]int32{},
		needs: make([]int32, 0, needs), effects: make([]Effect, 0, effects),
	}
}

// AllowVariants lets the actions come in any order, and several in a row have one name.
func (b *Builder) AllowVariants() { b.domain.byName = make(map[string]int32, cap(b.domain.Actions)) }

// Require adds a precondition.
func (b *Builder) Require(name string, c value.Condition) {
	b.needs = append(b.needs, b.test(b.key(name), c))
}

// Assign adds an effect that writes v.
func (b *Builder) Assign(name string, v value.Value) {
	k := b.key(name)
	key := &b.domain.Keys[k]
	i := key.intern(v)
	key.Values[i].Written = true
	b.effects = append(b.effects, Effect{Key: k, Index: i})
}

// Add adds a numeric effect.
func (b *Builder) Add(name string, increment value.Increment) {
	k := b.key(name)
	key, add := &b.domain.Keys[k], Addition{increment, noTest}
	if i := slices.IndexFunc(b.needs, func(t int32) bool { return b.domain.Tests[t].Key == k }); i >= 0 {
		add.guard = b.needs[i]
	}
	id := keyed[Addition]{k, add}
	if _, ok := b.additions[id]; !ok {
		b.additions[id], key.Adds = int32(len(key.Adds)), append(key.Adds, add)
	}
	b.effects = append(b.effects, Effect{k, b.additions[id], true})
}

// EndAction adds a, with the preconditions and effects given since the last action.
func (b *Builder) EndAction(a Action, uses map[string]float64) {
	for resource, amount := range uses {
		a.uses = append(a.uses, use{resource, amount})
	}
	a.Needs, a.Effects = slices.Clip(b.needs), slices.Clip(b.effects)
	b.needs, b.effects = b.needs[len(b.needs):], b.effects[len(b.effects):]
	d := b.domain
	a.First = int32(len(d.Actions))
	if a.First > 0 && d.Actions[a.First-1].Name == a.Name {
		a.First = d.Actions[a.First-1].First
	} else if d.byName != nil {
		d.byName[a.Name] = a.First
	}
	d.Actions = append(d.Actions, a)
}

// Compares reports whether a precondition asks more of a known key than that it is there, or is not.
func (b *Builder) Compares(name string) bool {
	d := b.domain
	return slices.ContainsFunc(d.Keys[d.keyIndex[name]].Tests, func(t int32) bool { return d.Tests[t].Compares() })
}

// Domain finishes the work. The costs must be finite and not negative.
func (b *Builder) Domain() *Domain {
	d := b.domain
	costs := make([]float64, len(d.Actions))
	for i := range d.Actions {
		costs[i] = d.Actions[i].Cost
	}
	d.Declared, d.tiny = d.Weigh(costs, nil, nil), newTinyForm(d)
	return d
}

func (b *Builder) key(name string) int32 {
	k, ok := b.domain.keyIndex[name]
	if !ok {
		k = int32(len(b.domain.Keys))
		b.domain.keyIndex[name], b.domain.Keys = k, append(b.domain.Keys, Key{Name: name})
	}
	return k
}

// test returns the number of a condition; equal conditions share one.
func (b *Builder) test(k int32, c value.Condition) int32 {
	key, next := &b.domain.Keys[k], int32(len(b.domain.Tests))
	t := Test{Key: k, Condition: c}
	if t.Predicate != nil {
		id := keyed[string]{k, t.Predicate.String()}
		if known, ok := b.predicates[id]; ok {
			return known
		}
		b.predicates[id] = next
		key.predicates++
	} else {
		t.index = key.intern(t.Literal)
		if known := key.Values[t.index].test; known != noTest {
			return known
		}
		key.Values[t.index].test = next
	}
	key.Tests, b.domain.Tests = append(key.Tests, next), append(b.domain.Tests, t)
	return next
}
