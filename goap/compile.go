package goap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// action is a compiled ActionSpec. Its needs and effects are in the order of the
// names of their keys.
type action struct {
	name     string
	needs    []int32 // indexes into Planner.tests
	effects  []effect
	uses     []use
	cost     float64
	costFunc func(State) float64
	once     bool
}

// effect writes keys[key].values[index], or applies keys[key].adds[index].
type effect struct {
	key, index int32
	add        bool
}

type use struct {
	resource string
	amount   float64
}

// compiler numbers the keys, values and conditions of a list of actions.
type compiler struct {
	*Planner
	review
	predicates map[keyed[string]]int32
	additions  map[keyed[addition]]int32
	payloads   []payloadEffect

	// Slabs for the actions' lists, and a buffer.
	needs   []int32
	effects []effect
	entries []entry
}

type keyed[T comparable] struct {
	key  int32
	item T
}

type entry struct {
	name  string
	value any
}

type payloadEffect struct {
	index int
	key   int32
}

func compile(specs []ActionSpec) (*Planner, error) {
	type named struct {
		name  string
		index int
	}
	order := make([]named, len(specs))
	var needs, effects int
	for i := range specs {
		order[i] = named{specs[i].Name, i}
		needs, effects = needs+len(specs[i].Preconditions), effects+len(specs[i].Effects)
	}
	slices.SortFunc(order, func(a, b named) int { return cmp.Or(cmp.Compare(a.name, b.name), a.index-b.index) })

	c := compiler{
		Planner: &Planner{
			actions: make([]action, len(specs)), tests: make([]test, 0, len(specs)/2),
			keys: make([]key, 0, len(specs)/2), keyIndex: make(map[string]int32, len(specs)/2),
		},
		review:     review{specs: specs},
		predicates: map[keyed[string]]int32{}, additions: map[keyed[addition]]int32{},
		needs: make([]int32, 0, needs), effects: make([]effect, 0, effects),
	}
	for i, o := range order {
		if i > 0 && o.name != "" && o.name == order[i-1].name {
			c.note(o.index, "Name", "", errors.New("another action has the same name"))
		}
		c.fields(o.index)
		c.actions[i] = c.action(o.index)
	}
	c.checkPayloads()
	return c.Planner, c.err()
}

func (c *compiler) action(index int) action {
	spec := &c.specs[index]
	a := action{name: spec.Name, cost: spec.Cost, costFunc: spec.CostFunc, once: spec.once()}
	c.needs, c.effects = c.needs[len(c.needs):], c.effects[len(c.effects):]
	for _, e := range c.sorted(spec.Preconditions) {
		if c.note(index, "Preconditions", e.name, validateCondition(e.value)) {
			c.needs = append(c.needs, c.test(c.key(e.name), e.value))
		}
	}
	for _, e := range c.sorted(spec.Effects) {
		if c.note(index, "Effects", e.name, validateEffect(e.value)) {
			c.effects = append(c.effects, c.effect(index, c.key(e.name), e.value))
		}
	}
	for _, resource := range sortedKeys(nil, spec.Uses) {
		a.uses = append(a.uses, use{resource, spec.Uses[resource]})
	}
	a.needs, a.effects = slices.Clip(c.needs), slices.Clip(c.effects)
	return a
}

// sorted returns the entries of m, which are valid until the next call.
func (c *compiler) sorted(m map[string]any) []entry {
	c.entries = c.entries[:0]
	for name, v := range m {
		c.entries = append(c.entries, entry{name, v})
	}
	slices.SortFunc(c.entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return c.entries
}

func (c *compiler) key(name string) int32 {
	k, ok := c.keyIndex[name]
	if !ok {
		k = int32(len(c.keys))
		c.keyIndex[name], c.keys = k, append(c.keys, key{name: name})
	}
	return k
}

// test returns the number of a condition; equal conditions share one.
func (c *compiler) test(k int32, want any) int32 {
	key, next := &c.keys[k], int32(len(c.tests))
	t := test{key: k, condition: newCondition(want)}
	if t.predicate != nil {
		id := keyed[string]{k, t.predicate.String()}
		if known, ok := c.predicates[id]; ok {
			return known
		}
		c.predicates[id] = next
	} else {
		t.index = key.intern(t.literal)
		if known := key.values[t.index].test; known != noTest {
			return known
		}
		key.values[t.index].test = next
	}
	key.tests, c.tests = append(key.tests, next), append(c.tests, t)
	return next
}

// effect compiles an effect of the action whose needs are c.needs.
func (c *compiler) effect(index int, k int32, v any) effect {
	key := &c.keys[k]
	if increment, ok := v.(Increment); ok {
		add := addition{increment, noTest}
		if i := slices.IndexFunc(c.needs, func(t int32) bool { return c.tests[t].key == k }); i >= 0 {
			add.guard = c.needs[i]
		}
		id := keyed[addition]{k, add}
		if _, ok := c.additions[id]; !ok {
			c.additions[id], key.adds = int32(len(key.adds)), append(key.adds, add)
		}
		return effect{k, c.additions[id], true}
	}
	i := key.intern(valueOf(v))
	key.values[i].written = true
	if key.values[i].kind == kindPayload {
		c.payloads = append(c.payloads, payloadEffect{index, k})
	}
	return effect{key: k, index: i}
}

// checkPayloads finds effects that write payload to a key which is compared.
func (c *compiler) checkPayloads() {
	for _, p := range c.payloads {
		key := &c.keys[p.key]
		if slices.ContainsFunc(key.tests, func(t int32) bool { return c.tests[t].compares() }) {
			c.note(p.index, "Effects", key.name, fmt.Errorf(
				"a %T cannot be compared, but a precondition compares this key: write a scalar, or only ask that it is present",
				c.specs[p.index].Effects[key.name]))
		}
	}
}
