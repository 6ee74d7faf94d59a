package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Predicate is a conjunction of clauses on one value.
type Predicate struct {
	Parts  Part
	Bounds [4]float64 // for PartGt, PartGte, PartLt and PartLte
	Not    []Value
	OneOf  []Value
}

// Part is a set of the clauses that a Predicate can have.
type Part uint8

// The clauses.
const (
	PartGt Part = 1 << iota
	PartGte
	PartLt
	PartLte
	PartNot
	PartOneOf
	PartPresent

	PartBounds = PartGt | PartGte | PartLt | PartLte
)

// Bound returns the predicate of one of the four bounds.
func Bound(clause Part, n float64) Predicate {
	p := Predicate{Parts: clause}
	p.Bounds[bits.TrailingZeros8(uint8(clause))] = n
	return p
}

// And holds where both p and q do.
func (p Predicate) And(q Predicate) Predicate {
	for i, bound := range q.Bounds {
		clause := PartGt << i
		if q.Parts&clause == 0 {
			continue
		}
		switch {
		case p.Parts&clause == 0:
			p.Bounds[i] = bound
		case clause <= PartGte:
			p.Bounds[i] = max(p.Bounds[i], bound)
		default:
			p.Bounds[i] = min(p.Bounds[i], bound)
		}
	}
	p.Not = slices.Concat(p.Not, q.Not)
	if p.Parts&q.Parts&PartOneOf != 0 {
		p.OneOf = intersect(p.OneOf, q.OneOf)
	} else {
		p.OneOf = slices.Concat(p.OneOf, q.OneOf)
	}
	p.Parts |= q.Parts
	return p
}

// intersect returns literals that match what both a and b match. Invalid ones
// are kept, for validation to find.
func intersect(a, b []Value) []Value {
	var both []Value
	for _, v := range slices.Concat(a, b, []Value{{}}) {
		if !v.Comparable() ||
			slices.ContainsFunc(a, v.Matches) && slices.ContainsFunc(b, v.Matches) && !slices.ContainsFunc(both, v.Matches) {
			both = append(both, v)
		}
	}
	return both
}

// Holds reports whether v meets every clause.
func (p *Predicate) Holds(v Value) bool {
	if v.Kind == KindOutput {
		return p.Parts == PartPresent
	}
	if p.Parts&PartBounds != 0 && (!v.Numeric() || !p.within(v.Num)) {
		return false
	}
	return (p.Parts&PartPresent == 0 || v.Kind != KindAbsent) &&
		(p.Parts&PartOneOf == 0 || slices.ContainsFunc(p.OneOf, v.Matches)) &&
		!slices.ContainsFunc(p.Not, v.Matches)
}

func (p *Predicate) within(n Number) bool {
	return (p.Parts&PartGt == 0 || n.compare(Number{Float: p.Bounds[0]}) > 0) &&
		(p.Parts&PartGte == 0 || n.compare(Number{Float: p.Bounds[1]}) >= 0) &&
		(p.Parts&PartLt == 0 || n.compare(Number{Float: p.Bounds[2]}) < 0) &&
		(p.Parts&PartLte == 0 || n.compare(Number{Float: p.Bounds[3]}) <= 0)
}

// Validate says why p cannot be evaluated, if it cannot.
func (p *Predicate) Validate() error {
	if p.Parts == 0 {
		return errors.New("the predicate is empty")
	}
	if p.Parts&PartOneOf != 0 && len(p.OneOf) == 0 {
		return errors.New("one_of has no values, so it can never hold")
	}
	for _, bound := range p.Bounds {
		if math.IsNaN(bound) || math.IsInf(bound, 0) {
			return fmt.Errorf("a bound must be a finite number, not %v", bound)
		}
	}
	for _, v := range slices.Concat(p.Not, p.OneOf) {
		if !v.Comparable() {
			return fmt.Errorf("%v cannot be compared: use a bool, a string or a number", v)
		}
	}
	return nil
}

// String returns p as it is written in a domain file: {gte: 1, lt: 5}.
func (p Predicate) String() string { return p.format("%s: %s", ", ", Value.String) }

// JSON returns a valid p as it is written in a domain file: {"gte":1,"lt":5}.
func (p Predicate) JSON() string {
	return p.format("%q:%s", ",", func(v Value) string {
		if v.Kind != KindString {
			return v.String()
		}
		quoted, _ := json.Marshal(v.Str) // every string can be marshalled
		return string(quoted)
	})
}

func (p *Predicate) format(field, comma string, text func(Value) string) string {
	var fields []string
	add := func(name, operand string) { fields = append(fields, fmt.Sprintf(field, name, operand)) }
	list := func(vs []Value) string {
		items := make([]string, len(vs))
		for i, v := range vs {
			items[i] = text(v)
		}
		return "[" + strings.Join(items, comma) + "]"
	}
	for i, name := range [...]string{"gt", "gte", "lt", "lte"} {
		if p.Parts&(PartGt<<i) != 0 {
			add(name, Number{Float: p.Bounds[i]}.String())
		}
	}
	if len(p.Not) == 1 {
		add("not", text(p.Not[0]))
	} else if len(p.Not) > 1 {
		add("not", list(p.Not))
	}
	if p.Parts&PartOneOf != 0 {
		add("one_of", list(p.OneOf))
	}
	if p.Parts&PartPresent != 0 {
		add("present", "true")
	}
	return "{" + strings.Join(fields, comma) + "}"
}
