package goap

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Predicate is a condition on one key that more than one value can meet. Make
// one with [Gt], [Gte], [Lt], [Lte], [Not], [OneOf] or [Present], and combine
// them with [Predicate.And].
type Predicate struct {
	parts  part
	bounds [4]float64 // for partGt, partGte, partLt and partLte
	not    []value
	oneOf  []value
}

// part is a set of the clauses that a Predicate can have.
type part uint8

const (
	partGt part = 1 << iota
	partGte
	partLt
	partLte
	partNot
	partOneOf
	partPresent

	partBounds = partGt | partGte | partLt | partLte
)

// Gt holds for numbers above n. Like the other bounds, it takes a missing key
// for 0, and never holds for a value that is not a number.
func Gt(n float64) Predicate { return Predicate{parts: partGt, bounds: [4]float64{0: n}} }

// Gte holds for numbers of at least n.
func Gte(n float64) Predicate { return Predicate{parts: partGte, bounds: [4]float64{1: n}} }

// Lt holds for numbers below n.
func Lt(n float64) Predicate { return Predicate{parts: partLt, bounds: [4]float64{2: n}} }

// Lte holds for numbers of at most n.
func Lte(n float64) Predicate { return Predicate{parts: partLte, bounds: [4]float64{3: n}} }

// Not holds where the literal condition v does not.
func Not(v any) Predicate { return Predicate{parts: partNot, not: []value{valueOf(v)}} }

// OneOf holds where any of the literal conditions vs does.
func OneOf(vs ...any) Predicate {
	p := Predicate{parts: partOneOf, oneOf: make([]value, len(vs))}
	for i, v := range vs {
		p.oneOf[i] = valueOf(v)
	}
	return p
}

// Present holds for any value but nil, even false and 0. It is the only
// condition that a [Produced] value is known to meet.
func Present() Predicate { return Predicate{parts: partPresent} }

// And holds where both p and q do.
func (p Predicate) And(q Predicate) Predicate {
	for i, bound := range q.bounds {
		switch clause := partGt << i; {
		case q.parts&clause == 0:
		case p.parts&clause == 0:
			p.bounds[i] = bound
		case clause <= partGte:
			p.bounds[i] = max(p.bounds[i], bound)
		default:
			p.bounds[i] = min(p.bounds[i], bound)
		}
	}
	p.not = slices.Concat(p.not, q.not)
	if p.parts&q.parts&partOneOf != 0 {
		p.oneOf = intersect(p.oneOf, q.oneOf)
	} else {
		p.oneOf = slices.Concat(p.oneOf, q.oneOf)
	}
	p.parts |= q.parts
	return p
}

// intersect returns literals that match what both a and b match. Invalid ones
// are kept, for validation to find.
func intersect(a, b []value) []value {
	var both []value
	for _, v := range slices.Concat(a, b, []value{{}}) {
		if !v.comparable() ||
			slices.ContainsFunc(a, v.matches) && slices.ContainsFunc(b, v.matches) && !slices.ContainsFunc(both, v.matches) {
			both = append(both, v)
		}
	}
	return both
}

func (p *Predicate) holds(v value) bool {
	if v.kind == kindOutput {
		return p.parts == partPresent
	}
	if p.parts&partBounds != 0 && (!v.numeric() || !p.within(v.num)) {
		return false
	}
	return (p.parts&partPresent == 0 || v.kind != kindAbsent) &&
		(p.parts&partOneOf == 0 || slices.ContainsFunc(p.oneOf, v.matches)) &&
		!slices.ContainsFunc(p.not, v.matches)
}

func (p *Predicate) within(n number) bool {
	return (p.parts&partGt == 0 || n.compare(number{f: p.bounds[0]}) > 0) &&
		(p.parts&partGte == 0 || n.compare(number{f: p.bounds[1]}) >= 0) &&
		(p.parts&partLt == 0 || n.compare(number{f: p.bounds[2]}) < 0) &&
		(p.parts&partLte == 0 || n.compare(number{f: p.bounds[3]}) <= 0)
}

func (p *Predicate) validate() error {
	if p.parts == 0 {
		return errors.New("the predicate is empty")
	}
	if p.parts&partOneOf != 0 && len(p.oneOf) == 0 {
		return errors.New("one_of has no values, so it can never hold")
	}
	for _, bound := range p.bounds {
		if math.IsNaN(bound) || math.IsInf(bound, 0) {
			return fmt.Errorf("a bound must be a finite number, not %v", bound)
		}
	}
	for _, v := range slices.Concat(p.not, p.oneOf) {
		if !v.comparable() {
			return fmt.Errorf("%v cannot be compared: use a bool, a string or a number", v)
		}
	}
	return nil
}

// String returns p as it is written in a domain file: {gte: 1, lt: 5}.
func (p Predicate) String() string { return p.format("%s: %s", ", ", value.String) }

// MarshalJSON returns p as it is written in a domain file: {"gte":1,"lt":5}.
func (p Predicate) MarshalJSON() ([]byte, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	return []byte(p.format("%q:%s", ",", func(v value) string {
		if v.kind != kindString {
			return v.String()
		}
		quoted, _ := json.Marshal(v.str) // every string can be marshalled
		return string(quoted)
	})), nil
}

func (p *Predicate) format(field, comma string, text func(value) string) string {
	var fields []string
	add := func(name, operand string) { fields = append(fields, fmt.Sprintf(field, name, operand)) }
	list := func(vs []value) string {
		items := make([]string, len(vs))
		for i, v := range vs {
			items[i] = text(v)
		}
		return "[" + strings.Join(items, comma) + "]"
	}
	for i, name := range [...]string{"gt", "gte", "lt", "lte"} {
		if p.parts&(partGt<<i) != 0 {
			add(name, number{f: p.bounds[i]}.String())
		}
	}
	if len(p.not) == 1 {
		add("not", text(p.not[0]))
	} else if len(p.not) > 1 {
		add("not", list(p.not))
	}
	if p.parts&partOneOf != 0 {
		add("one_of", list(p.oneOf))
	}
	if p.parts&partPresent != 0 {
		add("present", "true")
	}
	return "{" + strings.Join(fields, comma) + "}"
}
