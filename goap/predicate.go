package goap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/value"
)

// Predicate is a condition on one key that more than one value can meet. Make
// one with [Gt], [Gte], [Lt], [Lte], [Not], [OneOf] or [Present], or with [GtKey]
// and its like, and combine them with [Predicate.And].
type Predicate struct {
	clauses    value.Predicate
	references []reference
}

// Gt holds for numbers above n. Like the other bounds, it takes a missing key
// for 0, and never holds for a value that is not a number.
func Gt(n float64) Predicate { return Predicate{clauses: value.Bound(value.PartGt, n)} }

// Gte holds for numbers of at least n.
func Gte(n float64) Predicate { return Predicate{clauses: value.Bound(value.PartGte, n)} }

// Lt holds for numbers below n.
func Lt(n float64) Predicate { return Predicate{clauses: value.Bound(value.PartLt, n)} }

// Lte holds for numbers of at most n.
func Lte(n float64) Predicate { return Predicate{clauses: value.Bound(value.PartLte, n)} }

// Not holds where the literal condition v does not.
func Not(v any) Predicate {
	return Predicate{clauses: value.Predicate{Parts: value.PartNot, Not: []value.Value{valueOf(v)}}}
}

// OneOf holds where any of the literal conditions vs does.
func OneOf(vs ...any) Predicate {
	p := value.Predicate{Parts: value.PartOneOf, OneOf: make([]value.Value, len(vs))}
	for i, v := range vs {
		p.OneOf[i] = valueOf(v)
	}
	return Predicate{clauses: p}
}

// Present holds for any value but nil, even false and 0. It is the only
// condition that a [Produced] value is known to meet.
func Present() Predicate { return Predicate{clauses: value.Predicate{Parts: value.PartPresent}} }

// And holds where both p and q do.
func (p Predicate) And(q Predicate) Predicate {
	return Predicate{p.clauses.And(q.clauses), slices.Concat(p.references, q.references)}
}

// holds reports whether v meets p, whose references are to s.
func (p *Predicate) holds(v value.Value, s State) bool {
	for _, r := range p.references {
		if !r.holds(v, valueOf(s[r.key])) {
			return false
		}
	}
	return p.clauses.Holds(v)
}

func (p Predicate) validate() error {
	if err := p.validateReferences(); err != nil || p.references != nil && p.clauses.Parts == 0 {
		return err
	}
	return p.clauses.Validate()
}

// String returns p as it is written in a domain file: {gte: 1, lt: 5}.
func (p Predicate) String() string {
	return p.withReferences(p.clauses.String(), "%s: %s", ", ", referenceText)
}

// MarshalJSON returns p as it is written in a domain file: {"gte":1,"lt":5}.
func (p Predicate) MarshalJSON() ([]byte, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	return []byte(p.withReferences(p.clauses.JSON(), "%q:%s", ",", referenceJSON)), nil
}

// withReferences adds them to the text of the other clauses.
func (p Predicate) withReferences(clauses, field, comma string, operand func(string) string) string {
	if p.references == nil {
		return clauses
	}
	var fields []string
	for _, r := range p.references {
		fields = append(fields, fmt.Sprintf(field, r.name(), operand(r.key)))
	}
	if p.clauses.Parts != 0 {
		fields = append(fields, clauses[1:len(clauses)-1])
	}
	return "{" + strings.Join(fields, comma) + "}"
}

func asPredicate(want any) Predicate {
	if p, ok := want.(Predicate); ok {
		return p
	}
	return OneOf(want)
}
