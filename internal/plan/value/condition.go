package value

import "slices"

// Condition asks for a literal, or for what a predicate allows.
type Condition struct {
	Literal   Value
	Predicate *Predicate // nil for a literal
}

// Holds reports whether v meets c.
func (c *Condition) Holds(v Value) bool {
	if c.Predicate != nil {
		return c.Predicate.Holds(v)
	}
	return v.Matches(c.Literal)
}

// AsPredicate returns the predicate that holds where c does.
func (c *Condition) AsPredicate() Predicate {
	if c.Predicate != nil {
		return *c.Predicate
	}
	return Predicate{Parts: PartOneOf, OneOf: []Value{c.Literal}}
}

// Compares reports whether c asks for more than that a key is there, or is not.
func (c *Condition) Compares() bool {
	if c.Predicate != nil && c.Predicate.Parts&PartBounds != 0 {
		return true
	}
	return slices.ContainsFunc(c.Literals(), func(v Value) bool { return v.Kind != KindAbsent })
}

// Literals returns the values that c names.
func (c *Condition) Literals() []Value {
	if c.Predicate == nil {
		return []Value{c.Literal}
	}
	return slices.Concat(c.Predicate.OneOf, c.Predicate.Not)
}

// Describe returns the condition on the named key as a noun for a sentence.
func (c *Condition) Describe(name string) string {
	switch {
	case c.Predicate != nil && c.Predicate.Parts == PartOneOf|PartPresent && len(c.Predicate.OneOf) == 1:
		return name + " = " + c.Predicate.OneOf[0].String()
	case c.Predicate != nil:
		return name + " " + c.Predicate.String()
	case c.Literal.Kind == KindTrue:
		return name
	}
	return name + " = " + c.Literal.String()
}
