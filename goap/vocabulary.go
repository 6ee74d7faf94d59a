package goap

import "slices"

// key is what the actions say about one key of the state.
type key struct {
	name   string
	values []literal
	index  map[value]int32 // of values, once they are many
	tests  []int32
	adds   []addition
}

// literal is a value that some precondition asks for or some effect writes.
type literal struct {
	value
	test    int32 // the test that asks for it, or noTest
	written bool
}

const noTest = -1

// addition is an increment, with the test on its key that its action needs.
type addition struct {
	Increment
	guard int32
}

// fewValues is the number of values up to which a scan beats a map.
const fewValues = 8

// find returns the index of v in k.values, or -1.
func (k *key) find(v value) int32 {
	if k.index == nil {
		for i := range k.values {
			if k.values[i].kind == v.kind && k.values[i].value == v {
				return int32(i)
			}
		}
	} else if i, ok := k.index[v]; ok {
		return i
	}
	return -1
}

func (k *key) intern(v value) int32 {
	if i := k.find(v); i >= 0 {
		return i
	}
	k.values = append(k.values, literal{value: v, test: noTest})
	if k.index == nil && len(k.values) > fewValues {
		k.index = map[value]int32{}
	}
	for i := len(k.index); k.index != nil && i < len(k.values); i++ {
		k.index[k.values[i].value] = int32(i)
	}
	return int32(len(k.values) - 1)
}

// written reports whether any action has an effect on k.
func (k *key) written() bool {
	return len(k.adds) > 0 || slices.ContainsFunc(k.values, func(l literal) bool { return l.written })
}

// condition is a compiled value of Conditions.
type condition struct {
	literal   value
	predicate *Predicate // nil for a literal
}

func newCondition(want any) condition {
	if _, ok := want.(Predicate); ok {
		return condition{predicate: new(want.(Predicate))}
	}
	return condition{literal: valueOf(want)}
}

func (c *condition) holds(v value) bool {
	if c.predicate != nil {
		return c.predicate.holds(v)
	}
	return v.matches(c.literal)
}

// compares reports whether c asks for more than that a key is there, or is not.
func (c *condition) compares() bool {
	if c.predicate != nil && c.predicate.parts&partBounds != 0 {
		return true
	}
	return slices.ContainsFunc(c.literals(), func(v value) bool { return v.kind != kindAbsent })
}

// literals returns the values that c names.
func (c *condition) literals() []value {
	if c.predicate == nil {
		return []value{c.literal}
	}
	return slices.Concat(c.predicate.oneOf, c.predicate.not)
}

// describe returns the condition on the named key as a noun for a sentence.
func (c *condition) describe(name string) string {
	switch {
	case c.predicate != nil:
		return name + " " + c.predicate.String()
	case c.literal.kind == kindTrue:
		return name
	}
	return name + " = " + c.literal.String()
}

// test is a condition on a numbered key.
type test struct {
	condition
	key   int32
	index int32 // of the literal in the key's values, or -1
}

// wish is a condition of a goal, whose key the actions need not know.
type wish struct {
	condition
	name string
}

// after returns the value that an effect on k leaves in place of old.
func (k *key) after(e effect, old value) value {
	if e.add {
		return k.adds[e.index].apply(old)
	}
	return k.values[e.index].value
}
