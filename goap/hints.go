package goap

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/goapher/goapher/internal/text/suggest"
)

// hints returns the likely slips behind a test that nothing makes pass.
func (p *problem) hints(id int32) []string {
	t := &p.tests[id]
	key, start := p.key(t.key), p.start[t.key]
	if start.kind == kindAbsent && !key.written() {
		if near, ok := p.nearKey(key.name); ok {
			return []string{fmt.Sprintf("nothing sets the key %q: did you mean %q?", key.name, near)}
		}
		return nil
	}

	var hints []string
	if hint := t.slip(key.name, start, "the state has"); hint != "" {
		hints = append(hints, hint)
	}
	for _, l := range key.values {
		if !l.written || len(hints) > 1 {
			continue
		}
		if hint := t.slip(key.name, l.value, "an effect writes"); hint != "" {
			hints = append(hints, hint)
		}
	}
	return hints
}

// nearKey returns a key with a similar name that the state or an effect sets.
func (p *problem) nearKey(name string) (string, bool) {
	var known []string
	consider := func(other string) {
		if gap := len(other) - len(name); -3 <= gap && gap <= 3 && !siblings(name, other) {
			known = append(known, other)
		}
	}
	for k := range p.keys {
		if p.keys[k].written() {
			consider(p.keys[k].name)
		}
	}
	for other := range p.state {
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

// slip says how v, which does not meet c, looks as if it were meant to.
func (c *condition) slip(name string, v value, source string) string {
	if c.holds(v) {
		return ""
	}
	said := func(difference string) string {
		return fmt.Sprintf("%s %s = %v, %s", source, name, v, difference)
	}
	switch {
	case v.kind == kindOutput:
		return fmt.Sprintf("%s is produced, so only {present: true} is known to hold for it", name)
	case v.kind == kindString && c.holds(unquoted(v.str)):
		return said("which is a string: remove the quotes")
	}
	for _, want := range c.literals() {
		switch {
		case want.kind == kindString && v.kind != kindAbsent && unquoted(want.str) == v:
			return said(fmt.Sprintf("but the condition asks for the string %v: remove the quotes", want))
		case want.kind == kindTrue && v == valueOf(1), want == valueOf(1) && v.kind == kindTrue,
			want.kind != v.kind && min(want.kind, v.kind) != kindAbsent && want.zero() && v.zero():
			return said(fmt.Sprintf("which does not equal %v", want))
		case want.kind == kindString && v.kind == kindString && !siblings(want.str, v.str):
			if _, near := suggest.Match(want.str, []string{v.str}); near {
				return said(fmt.Sprintf("which is close to %v", want))
			}
		}
	}
	return ""
}

// unquoted returns the bool or number that s spells, or else s.
func unquoted(s string) value {
	if lower := strings.ToLower(s); lower == "true" || lower == "false" {
		return boolValue(lower == "true")
	}
	if n, ok := parseNumber(s); ok {
		return numberValue(n)
	}
	return valueOf(s)
}
