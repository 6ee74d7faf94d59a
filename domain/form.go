package domain

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/suggest"
)

// NewForm returns the form for a JSON Schema of an object. It refuses a key that is not among the schema's properties.
func NewForm(schema []byte) (goap.Form, error) {
	f, err := newForm(schema)
	if err != nil {
		return nil, err
	}
	return f, nil
}

type form struct {
	text json.RawMessage
	keys []string
	// whole checks a full set of values, and part one in which any may be left out.
	whole, part *jsonschema.Resolved
}

func newForm(text []byte) (*form, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, fmt.Errorf("it is no JSON Schema: %w", err)
	}
	f := &form{text: slices.Clone(text), keys: slices.Sorted(maps.Keys(schema.Properties))}
	if err := f.checkSchema(&schema); err != nil {
		return nil, err
	}
	optional := &jsonschema.Schema{Properties: schema.Properties, Defs: schema.Defs, Definitions: schema.Definitions}
	var err error
	if f.whole, err = schema.Resolve(nil); err == nil {
		f.part, err = optional.CloneSchemas().Resolve(nil)
	}
	return f, err
}

// checkSchema refuses what would otherwise pass for a schema that allows all, or nothing.
func (f *form) checkSchema(schema *jsonschema.Schema) error {
	if len(f.keys) == 0 || schema.Type != "" && schema.Type != "object" {
		return errors.New("want the JSON Schema of an object with its properties, such as {type: object, properties: {amount: {type: number}}}")
	}
	for _, key := range schema.Required {
		if !slices.Contains(f.keys, key) {
			return fmt.Errorf("required: %w", suggest.Unknown("property", key, f.keys))
		}
	}
	for _, key := range f.keys {
		property := schema.Properties[key]
		if property == nil {
			return fmt.Errorf("the property %q has no schema", key)
		}
		for _, t := range append(slices.Clone(property.Types), property.Type) {
			if types := []string{"string", "number", "integer", "boolean", "array", "object", "null"}; t != "" && !slices.Contains(types, t) {
				return fmt.Errorf("the property %q has the type %q: want one of %s", key, t, strings.Join(types, ", "))
			}
		}
		for _, word := range slices.Sorted(maps.Keys(property.Extra)) {
			if !isExtension(word) {
				return fmt.Errorf("the property %q has %q, which is no keyword of JSON Schema", key, word)
			}
		}
	}
	return nil
}

func (f *form) Schema() json.RawMessage { return f.text }

func (f *form) Check(values goap.State) error { return f.check(values, f.whole) }

func (f *form) check(values goap.State, by *jsonschema.Resolved) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(f.keys, key) {
			return fmt.Errorf("it takes no %.50q: its inputs are %s", key, strings.Join(f.keys, ", "))
		}
	}
	plain := map[string]any{}
	text, err := json.Marshal(values.Clone())
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err != nil {
		return err
	}
	if err := by.Validate(plain); err != nil {
		return errors.New(strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error()))
	}
	return nil
}

func inputs() shape[*form] {
	return convert(mapOf(data()), func(schema map[string]any) (*form, error) {
		text, err := json.Marshal(schema)
		if err != nil {
			return nil, err
		}
		return newForm(text)
	})
}

// Inputs returns the file's form for the values that a run may be given at its start, or nil if it has none.
func (dom *Domain) Inputs() goap.Form {
	if dom.inputs == nil {
		return nil
	}
	return dom.inputs
}

// CheckInputs refuses values for the starting state that the file's inputs do not allow. For a run, set complete: each
// required input must then be among them, or in the file's state.
func (dom *Domain) CheckInputs(values goap.State, complete bool) error {
	f := dom.inputs
	if f == nil {
		return nil
	}
	if !complete {
		return f.check(values, f.part)
	}
	all := dom.State.Clone()
	maps.DeleteFunc(all, func(key string, v any) bool { return v == nil || !slices.Contains(f.keys, key) })
	maps.Copy(all, values)
	return f.Check(all)
}
