package domain

import (
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/internal/text/document"
)

// A shape is one way to write a V: how to read it, and how to describe it to editors. Keeping both in one value is
// what holds the decoder and the JSON Schema together.
type shape[V any] struct {
	read   func(*decoder, *document.Node) V
	schema func() *jsonschema.Schema
}

// A key is one row of the table that describes a mapping with fixed keys, which is read into a T.
type key[T any] struct {
	name, doc string
	required  bool
	nullable  bool // null is a value, and does not count as left out
	early     bool // it is read before the others, wherever it stands
	schema    func() *jsonschema.Schema
	read      func(*decoder, *document.Node, *T)
}

// field returns a row that reads a value of the given shape and hands it to set.
func field[T, V any](name, doc string, s shape[V], set func(*T, V)) key[T] {
	return key[T]{name: name, doc: doc, schema: s.schema,
		read: func(d *decoder, n *document.Node, into *T) { set(into, s.read(d, n)) }}
}

func required[T any](k key[T]) key[T] {
	k.required = true
	return k
}

func nullable[T any](k key[T]) key[T] {
	k.nullable = true
	return k
}

func early[T any](k key[T]) key[T] {
	k.early = true
	return k
}

// within lifts the rows that fill a part of T into T's own table.
func within[T, Part any](part func(*T) *Part, keys ...key[Part]) []key[T] {
	lifted := make([]key[T], len(keys))
	for i, k := range keys {
		lifted[i] = key[T]{name: k.name, doc: k.doc, required: k.required, nullable: k.nullable, early: k.early, schema: k.schema,
			read: func(d *decoder, n *document.Node, into *T) { k.read(d, n, part(into)) }}
	}
	return lifted
}

// fold makes max_attempts, Max-Attempts and maxAttempts one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// isExtension reports a key that is the user's own, such as one that only holds YAML anchors.
func isExtension(name string) bool {
	return strings.HasPrefix(name, "x-") || strings.HasPrefix(name, "X-")
}

// lookup returns the value of one of our keys in a mapping, or nil.
func lookup(n *document.Node, name string) *document.Node {
	name = fold(name)
	for key, value := range n.Pairs() {
		if fold(key.Text) == name && value.Kind != document.Null {
			return value
		}
	}
	return nil
}
