package domain

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/document"
)

// A Kind is a further way for an action to do its work, beside run and http. Make one with [NewKind].
type Kind struct {
	row key[actionKeys]
}

// NewKind returns the kind of action that is written as name, with a mapping that fills the struct T.
//
// The keys are the json tags of T's fields, which are required unless they are omitempty or omitzero. A jsonschema tag
// documents a key, and a [time.Duration] is written as "30s". Mistakes are reported like any other in the file.
//
// Once the rest of the action has been read, build completes it, most often by setting Execute. It is called for every
// file that is loaded, also to plan or validate, so it should leave connections until they are needed.
//
// NewKind panics if T is not a struct that JSON can fill.
func NewKind[T any](name, doc string, build func(action *goap.ActionSpec, settings T) error) Kind {
	settings := structTable[T]()
	return Kind{row: key[actionKeys]{name: name, doc: doc, schema: settings.schema,
		read: func(d *decoder, n *document.Node, a *actionKeys) {
			before := d.found
			value := settings.read(d, n)
			if d.found > before {
				return
			}
			a.finish = func(d *decoder, spec *goap.ActionSpec) {
				if err := build(spec, value); err != nil {
					d.failf(n, "%s: %w", name, err)
				}
			}
		},
	}}
}

func structTable[T any]() *table[T] {
	var rows []key[T]
	for f := range reflect.TypeFor[T]().Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || name == "" || name == "-" {
			continue
		}
		row := field(name, f.Tag.Get("jsonschema"), reflected(f.Type), func(into *T, v reflect.Value) {
			if v.IsValid() {
				reflect.ValueOf(into).Elem().FieldByIndex(f.Index).Set(v)
			}
		})
		row.required = !strings.Contains(options, "omit")
		rows = append(rows, row)
	}
	return newTable(rows...)
}

func reflected(t reflect.Type) shape[reflect.Value] {
	switch t {
	case reflect.TypeFor[time.Duration]():
		return convert(duration(), valueOf)
	case reflect.TypeFor[string]():
		return convert(text(), valueOf)
	case reflect.TypeFor[bool]():
		return convert(boolean(), valueOf)
	case reflect.TypeFor[map[string]any]():
		return convert(mapOf(data()), valueOf)
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{})
	if err != nil {
		panic(fmt.Sprintf("domain: a kind cannot have a setting of type %v: %v", t, err))
	}
	s := convert(data(), func(value any) (reflect.Value, error) { return throughJSON(value, t) })
	s.schema = schema.CloneSchemas
	return s
}

func valueOf[V any](v V) (reflect.Value, error) { return reflect.ValueOf(v), nil }

func throughJSON(value any, t reflect.Type) (reflect.Value, error) {
	text, err := jsonText(value)
	if err != nil {
		return reflect.Value{}, err
	}
	target, decoder := reflect.New(t), json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(target.Interface())
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("want %v, got %s", wrong.Type.Kind(), wrong.Value)
	}
	return target.Elem(), err
}
