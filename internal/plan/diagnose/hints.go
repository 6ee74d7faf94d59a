package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/text/suggest"
)

// hints returns the likely typos behind a test that nothing makes pass.
func (p problem) hints(id int32) []string {
	t := &p.Tests[id]
	key, start := p.Key(t.Key), p.Start[t.Key]
	if start.Kind == value.KindAbsent && !key.Written() {
		if near, ok := p.nearKey(key.Name); ok {
			return []string{fmt.Sprintf("nothing sets the key %q: did you mean %q?", key.Name, near)}
		}
		return nil
	}

	var hints []string
	if hint := mismatch(&t.Condition, key.Name, start, "the state has"); hint != "" {
		hints = append(hints, hint)
	}
	for _, l := range key.Values {
		if !l.Written || len(hints) > 1 {
			continue
		}
		if hint := mismatch(&t.Condition, key.Name, l.Value, "an effect writes"); hint != "" {
			hints = append(hints, hint)
		}
	}
	return hints
}

// alreadyFound explains an action that waits for a key to be missing, so as to write it: one with an outcome.
func (p problem) alreadyFound(action, id int32) []string {
	t := &p.Tests[id]
	writes := func(e compile.Effect) bool { return e.Key == t.Key }
	if action == theGoal || t.Predicate != nil || t.Literal.Kind != value.KindAbsent || !slices.ContainsFunc(p.Actions[action].Effects, writes) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %v already, and %s is not asked again", p.Names[t.Key], p.Start[t.Key], p.Actions[action].Name)}
}

// nearKey returns a key with a similar name that the state or an effect sets.
func (p problem) nearKey(name string) (string, bool) {
	var known []string
	consider := func(other string) {
		if gap := len(other) - len(name); -3 <= gap && gap <= 3 && !siblings(name, other) && !keypath.Siblings(name, other) {
			known = append(known, other)
		}
	}
	for k := range p.Keys {
		if p.Keys[k].Written() {
			consider(p.Keys[k].Name)
		}
	}
	for other := range p.State.Keys() {
		consider(other)
	}
	return suggest.Match(name, known)
}

// siblings reports whether two names differ in nothing but digits, as host1 and
// host2 do on purpose.
func siblings(a, b string) bool {
	for {
		a, b = strings.TrimLeftFunc(a, unicode.IsDigit), strings.TrimLeftFunc(b, unicode.IsDigit)
		if a == "" || b == "" || a[0] != b[0] {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

// mismatch says how v, which does not meet c, looks as if it were meant to.
func mismatch(c *value.Condition, name string, v value.Value, source string) string {
	if c.Holds(v) {
		return ""
	}
	said := func(difference string) string {
		return fmt.Sprintf("%s %s = %v, %s", source, name, v, difference)
	}
	switch {
	case v.Kind == value.KindOutput:
		return fmt.Sprintf("%s is produced, so only {present: true} is known to hold for it", name)
	case v.Kind == value.KindString && c.Holds(value.Unquoted(v.Str)):
		return said("which is a string: remove the quotes")
	}
	for _, want := range c.Literals() {
		switch {
		case want.Kind == value.KindString && v.Kind != value.KindAbsent && value.Unquoted(want.Str) == v:
			return said(fmt.Sprintf("but the condition asks for the string %v: remove the quotes", want))
		case want.Kind == value.KindTrue && v == value.Of(1), want == value.Of(1) && v.Kind == value.KindTrue,
			want.Kind != v.Kind && min(want.Kind, v.Kind) != value.KindAbsent && want.Zero() && v.Zero():
			return said(fmt.Sprintf("which does not equal %v", want))
		case want.Kind == value.KindString && v.Kind == value.KindString && !siblings(want.Str, v.Str):
			if _, near := suggest.Match(want.Str, []string{v.Str}); near {
				return said(fmt.Sprintf("which is close to %v", want))
			}
		}
	}
	return ""
}
