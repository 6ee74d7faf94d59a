package domain

import (
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/internal/text/document"
)

func listOf[V any](item shape[V]) shape[[]V] {
	return shape[[]V]{
		schema: func() *jsonschema.Schema { return &jsonschema.Schema{Type: "array", Items: item.schema()} },
		read: func(d *decoder, n *document.Node) []V {
			if n.Kind != document.List {
				d.mismatch(n, "a list")
				return nil
			}
			items := make([]V, len(n.Children))
			for i := range n.Children {
				items[i] = item.read(d, &n.Children[i])
			}
			return items
		},
	}
}

// mapOf is a mapping whose keys are the user's, and are kept exactly as they were written.
func mapOf[V any](value shape[V]) shape[map[string]V] {
	return shape[map[string]V]{
		schema: func() *jsonschema.Schema {
			return &jsonschema.Schema{Type: "object", AdditionalProperties: value.schema()}
		},
		read: func(d *decoder, n *document.Node) map[string]V {
			if n.Kind != document.Map {
				d.mismatch(n, "a mapping such as {key: value}")
				return nil
			}
			values := make(map[string]V, len(n.Children)/2)
			for name, v := range n.Pairs() {
				d.under(name.Text, func() { values[name.Text] = value.read(d, v) })
			}
			return values
		},
	}
}

// data is any value that JSON can hold.
func data() shape[any] {
	return shape[any]{
		schema: func() *jsonschema.Schema { return &jsonschema.Schema{} },
		read: func(d *decoder, n *document.Node) any {
			checkFinite(d, n)
			return n.Value()
		},
	}
}

func checkFinite(d *decoder, n *document.Node) {
	if _, ok := finite(n); !ok && n.Kind == document.Number {
		d.mismatch(n, "a finite number")
	}
	for i := range n.Children {
		checkFinite(d, &n.Children[i])
	}
}

// convert derives a shape from another. The conversion is skipped for a value that had problems of its own.
func convert[From, To any](s shape[From], to func(From) (To, error)) shape[To] {
	return shape[To]{
		schema: s.schema,
		read: func(d *decoder, n *document.Node) (converted To) {
			before := d.found
			v := s.read(d, n)
			if d.found > before {
				return converted
			}
			converted, err := to(v)
			if err != nil {
				d.failf(n, "%w", err)
			}
			return converted
		},
	}
}

// forked reads nodes of one kind as when, and all others as otherwise.
func forked[V any](kind document.Kind, when, otherwise shape[V]) shape[V] {
	return shape[V]{
		schema: func() *jsonschema.Schema {
			return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{otherwise.schema(), when.schema()}}
		},
		read: func(d *decoder, n *document.Node) V {
			if n.Kind == kind {
				return when.read(d, n)
			}
			return otherwise.read(d, n)
		},
	}
}

// defined gives a shape a name in the schema, so that it is spelled out once however often it is used.
func defined[V any](name string, s shape[V]) shape[V] {
	return shape[V]{read: s.read, schema: func() *jsonschema.Schema {
		return &jsonschema.Schema{Ref: definitions + name, Defs: map[string]*jsonschema.Schema{name: s.schema()}}
	}}
}
