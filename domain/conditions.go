package domain

import (
	"errors"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
)

func conditions() shape[goap.Conditions] {
	condition := forked(document.Map, predicate(), literal("a value, or a test such as {one_of: [a, b]}"))
	return defined("conditions", convert(mapOf(written(condition)), func(m map[string]any) (goap.Conditions, error) {
		return m, nil
	}))
}

// written refuses a key with nothing after it. YAML reads {done} as {done: null}, the opposite of what was meant.
func written(s shape[any]) shape[any] {
	return shape[any]{schema: s.schema, read: func(d *decoder, n *document.Node) any {
		if n.Kind == document.Null && n.Text == "" {
			d.failf(n, "the value is missing: write true, say, or null for a key that is not set")
		}
		return s.read(d, n)
	}}
}

// literal is a value that a condition can compare.
func literal(want string) shape[any] {
	return scalar(want, jsonschema.Schema{Types: []string{"boolean", "number", "string", "null"}},
		func(n *document.Node) (any, bool) {
			_, isFinite := finite(n)
			return n.Value(), isFinite || n.Kind == document.Bool || n.Kind == document.String || n.Kind == document.Null
		})
}

// predicate is a mapping of tests, all of which must hold.
func predicate() shape[any] {
	type tests = []goap.Predicate
	bound := func(name, doc string, test func(float64) goap.Predicate, testKey func(string) goap.Predicate) key[tests] {
		return field(name, doc, orKey(number()), func(t *tests, n operand[float64]) { *t = append(*t, choose(n, test, testKey)) })
	}
	equals := func(v any) goap.Predicate { return goap.OneOf(v) }
	value := literal("a single value")
	present := convert(boolean(), func(want bool) (goap.Predicate, error) {
		if !want {
			return goap.Predicate{}, errors.New("only true is allowed; to ask for a missing key, write key: null")
		}
		return goap.Present(), nil
	})
	table := newTable(
		bound("gt", "A number above this.", goap.Gt, goap.GtKey),
		bound("gte", "A number of at least this.", goap.Gte, goap.GteKey),
		bound("lt", "A number below this.", goap.Lt, goap.LtKey),
		bound("lte", "A number of at most this.", goap.Lte, goap.LteKey),
		nullable(field("equals", "This value, or the one that another key holds.", orKey(value),
			func(t *tests, v operand[any]) { *t = append(*t, choose(v, equals, goap.EqualsKey)) })),
		nullable(field("not", "Any value but this.", value, func(t *tests, v any) { *t = append(*t, goap.Not(v)) })),
		field("one_of", "Any of these values.", listOf(value), func(t *tests, vs []any) { *t = append(*t, goap.OneOf(vs...)) }),
		field("present", "Any value at all, such as a produced one.", present, func(t *tests, p goap.Predicate) { *t = append(*t, p) }),
	)
	return convert(table.shape(), func(t tests) (any, error) {
		if len(t) == 0 {
			return nil, errors.New("an empty test: use gt, gte, lt, lte, equals, not, one_of or present")
		}
		all := t[0]
		for _, test := range t[1:] {
			all = all.And(test)
		}
		return all, nil
	})
}
