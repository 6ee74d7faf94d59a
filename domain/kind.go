package domain

import (
	"reflect"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
)

// A Kind is a further way for an action to do its work, beside run and http. Make one with [NewKind].
type Kind struct {
	row key[actionKeys]
}

// NewKind returns the kind of action that is written as name, with a mapping that fills the struct T.
//
// The keys are the json tags of T's fields, which are required unless they are omitempty or omitzero. A jsonschema tag
// documents a key, a [time.Duration] is written as "30s", and a [Template] may have placeholders. Mistakes are reported
// like any other in the file.
//
// Once the rest of the action has been read, build completes it, most often by setting Execute. It is called for every
// file that is loaded, also to plan or validate, so it should leave connections until they are needed.
//
// NewKind panics if T is not a struct that JSON can fill.
func NewKind[T any](name, doc string, build func(action *goap.ActionSpec, settings T, opts Options) error) Kind {
	settings := reflectedStruct(reflect.TypeFor[T]())
	return Kind{row: key[actionKeys]{name: name, doc: doc, schema: settings.schema,
		read: func(d *decoder, n *document.Node, a *actionKeys) {
			before := d.found
			value := settings.read(d, n)
			if d.found > before {
				return
			}
			a.finish = func(d *decoder, spec *goap.ActionSpec, opts Options) {
				if err := build(spec, value.Interface().(T), opts); err != nil {
					d.failf(n, "%s: %w", name, err)
				}
				intercept(spec, callMasked)
			}
		},
	}}
}
