package goap

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/value"
)

// Conditions say what must be true of a [State]. Each value is a [Predicate] or
// a literal: a bool, a string, a number, or nil, which asks for a missing key.
type Conditions map[string]any

// Holds reports whether s meets every condition. It does not allocate.
func (c Conditions) Holds(s State) bool {
	for key, want := range c {
		if !meets(valueOf(s[key]), want, s) {
			return false
		}
	}
	return true
}

// meets reports whether v meets want, a literal or a Predicate whose references are to s.
func meets(v value.Value, want any, s State) bool {
	if p, ok := want.(Predicate); ok {
		return p.holds(v, s)
	}
	return v.Matches(valueOf(want))
}

// require adds a condition to any that c has on the key. Where the two cannot both hold, the result is still valid.
func (c Conditions) require(key string, want any) {
	had, twice := c[key]
	if !twice {
		c[key] = want
		return
	}
	both := asPredicate(had).And(asPredicate(want))
	if both.clauses.Parts&value.PartOneOf != 0 && len(both.clauses.OneOf) == 0 {
		both = never()
	}
	c[key] = both
}

// never is the condition that nothing meets.
func never() Predicate { return Present().And(OneOf(nil)) }

// Validate reports every condition that cannot be evaluated.
func (c Conditions) Validate() error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if err := validateCondition(c[key]); err != nil {
			errs = append(errs, fmt.Errorf("condition %q: %w", key, err))
		}
	}
	return errors.Join(errs...)
}

func validateCondition(want any) error {
	switch want := want.(type) {
	case bool, string:
		return nil
	case Predicate:
		return want.validate()
	case Increment, Output, Outcome:
		return fmt.Errorf("%v is an effect, not a condition", want)
	}
	switch v := valueOf(want); {
	case v.Kind == value.KindNaN:
		return errors.New("NaN cannot be compared")
	case !v.Comparable():
		return fmt.Errorf("a %T cannot be compared: use a bool, a string, a number or a predicate", want)
	}
	return nil
}

// String lists the conditions in the order of their keys, as they are written
// in a domain file: {credits: {gte: 1}, fetched: true}.
func (c Conditions) String() string {
	items := slices.Sorted(maps.Keys(c))
	for i, key := range items {
		items[i] = key + ": " + conditionText(c[key])
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func conditionText(want any) string {
	if p, ok := want.(Predicate); ok {
		return p.String()
	}
	return valueOf(want).String()
}

// UnmarshalJSON reads conditions as they are written in a domain file, where an
// object is a [Predicate].
func (c *Conditions) UnmarshalJSON(data []byte) error {
	read, err := decodeObject(data)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(read)) {
		if clauses, ok := read[key].(map[string]any); ok {
			if read[key], err = decodePredicate(clauses); err != nil {
				return fmt.Errorf("condition %q: %w", key, err)
			}
		}
	}
	if err := Conditions(read).Validate(); err != nil {
		return err
	}
	*c = merged(*c, read)
	return nil
}

func decodePredicate(clauses map[string]any) (Predicate, error) {
	var p Predicate
	for _, name := range slices.Sorted(maps.Keys(clauses)) {
		q, err := decodeClause(name, clauses[name])
		if err != nil {
			return Predicate{}, err
		}
		p = p.And(q)
	}
	return p, nil
}

func decodeClause(name string, operand any) (Predicate, error) {
	v := valueOf(operand)
	list, isList := operand.([]any)
	bounds := map[string]func(float64) Predicate{"gt": Gt, "gte": Gte, "lt": Lt, "lte": Lte}
	referring := map[string]func(string) Predicate{"gt": GtKey, "gte": GteKey, "lt": LtKey, "lte": LteKey, "equals": EqualsKey}
	object, _ := operand.(map[string]any)
	key, isReference := object["key"].(string)
	switch {
	case referring[name] != nil && isReference && len(object) == 1:
		return referring[name](key), nil
	case name == "equals":
		return OneOf(operand), nil
	case bounds[name] != nil && v.Kind == value.KindNumber:
		return bounds[name](v.Num.Float), nil
	case name == "one_of" && isList:
		return OneOf(list...), nil
	case name == "not" && isList:
		var p Predicate
		for _, item := range list {
			p = p.And(Not(item))
		}
		return p, nil
	case name == "not":
		return Not(operand), nil
	case name == "present" && v.Kind == value.KindTrue:
		return Present(), nil
	case name == "present" && v.Kind == value.KindFalse:
		return OneOf(nil), nil
	}
	return Predicate{}, fmt.Errorf("%q with %v is no predicate: use gt, gte, lt or lte with a number or a key, "+
		"equals with a value or a key, not with a value, one_of with a list, or present with a bool", name, v)
}

func newCondition(want any) value.Condition {
	if p, ok := want.(Predicate); ok {
		return value.Condition{Predicate: new(p.clauses)}
	}
	return value.Condition{Literal: valueOf(want)}
}

// subgoals compiles conditions, in the order of their keys.
func subgoals(c Conditions) ([]compile.Subgoal, error) {
	list := make([]compile.Subgoal, 0, len(c))
	for name, want := range c {
		if validateCondition(want) != nil {
			return nil, c.Validate()
		}
		list = append(list, compile.Subgoal{Condition: newCondition(want), Key: name})
	}
	slices.SortFunc(list, func(a, b compile.Subgoal) int { return strings.Compare(a.Key, b.Key) })
	return list, nil
}
