package domain

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// reflectedStruct returns the shape of a struct, from its fields' tags.
func reflectedStruct(t reflect.Type) shape[reflect.Value] {
	type assignments []func(into reflect.Value)
	var rows []key[assignments]
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || name == "" || name == "-" {
			continue
		}
		row := field(name, f.Tag.Get("jsonschema"), reflected(f.Type), func(all *assignments, v reflect.Value) {
			if v.IsValid() {
				*all = append(*all, func(into reflect.Value) { into.FieldByIndex(f.Index).Set(v) })
			}
		})
		row.required = !strings.Contains(options, "omit")
		rows = append(rows, row)
	}
	return convert(newTable(rows...).shape(), func(all assignments) (reflect.Value, error) {
		value := reflect.New(t).Elem()
		for _, assign := range all {
			assign(value)
		}
		return value, nil
	})
}

func reflected(t reflect.Type) shape[reflect.Value] {
	setting := convert(jsonBody(), func(fill placeholder.JSON) (Template, error) { return Template{fill}, nil })
	switch t {
	case reflect.TypeFor[time.Duration]():
		return convert(duration(), valueOf)
	case reflect.TypeFor[string]():
		return convert(text(), valueOf)
	case reflect.TypeFor[bool]():
		return convert(boolean(), valueOf)
	case reflect.TypeFor[map[string]any]():
		return convert(mapOf(data()), valueOf)
	case reflect.TypeFor[Template]():
		return convert(setting, valueOf)
	case reflect.TypeFor[[]Template]():
		return convert(listOf(setting), valueOf)
	case reflect.TypeFor[map[string]Template]():
		return convert(mapOf(setting), valueOf)
	}
	if t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return reflectedStruct(t)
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
	text, err := valuetext.JSON(value)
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
