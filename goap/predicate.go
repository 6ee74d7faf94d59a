package goap

import "github.com/goapher/goapher/internal/plan/value"

// Predicate is a condition on one key that more than one value can meet. Make
// one with [Gt], [Gte], [Lt], [Lte], [Not], [OneOf] or [Present], and combine
// them with [Predicate.And].
type Predicate struct{ clauses value.Predicate }

// Gt holds for numbers above n. Like the other bounds, it takes a missing key
// for 0, and never holds for a value that is not a number.
func Gt(n float64) Predicate { return bound(value.PartGt, [4]float64{0: n}) }

// Gte holds for numbers of at least n.
func Gte(n float64) Predicate { return bound(value.PartGte, [4]float64{1: n}) }

// Lt holds for numbers below n.
func Lt(n float64) Predicate { return bound(value.PartLt, [4]float64{2: n}) }

// Lte holds for numbers of at most n.
func Lte(n float64) Predicate { return bound(value.PartLte, [4]float64{3: n}) }

func bound(part value.Part, bounds [4]float64) Predicate {
	return Predicate{value.Predicate{Parts: part, Bounds: bounds}}
}

// Not holds where the literal condition v does not.
func Not(v any) Predicate {
	return Predicate{value.Predicate{Parts: value.PartNot, Not: []value.Value{valueOf(v)}}}
}

// OneOf holds where any of the literal conditions vs does.
func OneOf(vs ...any) Predicate {
	p := value.Predicate{Parts: value.PartOneOf, OneOf: make([]value.Value, len(vs))}
	for i, v := range vs {
		p.OneOf[i] = valueOf(v)
	}
	return Predicate{p}
}

// Present holds for any value but nil, even false and 0. It is the only
// condition that a [Produced] value is known to meet.
func Present() Predicate { return Predicate{value.Predicate{Parts: value.PartPresent}} }

// And holds where both p and q do.
func (p Predicate) And(q Predicate) Predicate { return Predicate{p.clauses.And(q.clauses)} }

// String returns p as it is written in a domain file: {gte: 1, lt: 5}.
func (p Predicate) String() string { return p.clauses.String() }

// MarshalJSON returns p as it is written in a domain file: {"gte":1,"lt":5}.
func (p Predicate) MarshalJSON() ([]byte, error) { return p.clauses.MarshalJSON() }
