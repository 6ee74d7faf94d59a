package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
)

// schema is as much of a form's JSON Schema as it takes to make values up.
type schema struct {
	Type, Const, Default any
	Enum, Examples       []any
	Minimum, Maximum     *float64
	Required             []string
	Properties           map[string]schema
}

// schemaOf returns what can be read of a form's schema. The form itself has the last word on any values.
func schemaOf(form goap.Form) (s schema) {
	if form != nil {
		_ = json.Unmarshal(form.Schema(), &s)
	}
	return s
}

// FormKeys returns those of a form, which may be nil.
func FormKeys(form goap.Form) []string { return slices.Collect(maps.Keys(schemaOf(form).Properties)) }

// example returns a value that the schema is likely to allow.
func (s schema) example(key string) any {
	for _, v := range slices.Concat([]any{s.Const, s.Default}, s.Examples, s.Enum) {
		if v != nil {
			return v
		}
	}
	switch s.Type {
	case "boolean":
		return true
	case "number", "integer":
		n := 1.0
		if s.Minimum != nil {
			n = max(n, math.Ceil(*s.Minimum))
		}
		if s.Maximum != nil {
			n = min(n, *s.Maximum)
		}
		return n
	case "array":
		return []any{placeholder(key, nil)}
	case "object":
		return s.required()
	}
	return placeholder(key, nil)
}

// required returns an example of each property that an object must have.
func (s schema) required() map[string]any {
	values := map[string]any{}
	for _, key := range s.Required {
		values[key] = s.Properties[key].example(key)
	}
	return values
}

// fillIn returns the values of an approval: those given, then the stand-ins for the keys of its form, and then an
// example of each that is required.
func (m *Member) fillIn(action *engine.Action, given goap.State) (goap.State, error) {
	form, name := action.Approval.Inputs, declaredName(action)
	if form == nil {
		return given, nil
	}
	if values, known := m.forms[name]; known && len(given) == 0 {
		return values, nil
	}
	s := schemaOf(form)
	values := goap.State(s.required())
	for key := range s.Properties {
		if _, open := m.standIns[key].(goap.Outcome); !open && m.standIns[key] != nil {
			values[key] = m.standIns[key]
		}
	}
	maps.Copy(values, given)
	if err := form.Check(values); err != nil {
		return nil, fmt.Errorf("the approval of %s does not take the values %v: %w; give others in its reply, or as stand-ins such as %q",
			m.Name(action.Name), map[string]any(values), err, m.General(firstKey(values)))
	}
	if len(given) == 0 {
		put(&m.forms, name, values)
	}
	return values, nil
}

func firstKey(values goap.State) string {
	return append(slices.Sorted(maps.Keys(values)), "KEY")[0]
}
