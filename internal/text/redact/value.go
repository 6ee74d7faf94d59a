package redact

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/valuetext"
)

// Value replaces the secrets in a value at any depth, in keys too, and reports whether there were any. If so, the result
// is a copy in plain data, in which a number that held a secret is text. Otherwise it is the value itself.
func (m Masker) Value(value any) (_ any, found bool) {
	switch v := value.(type) {
	case nil, bool:
		return v, false
	case []byte: // JSON would turn a secret into base64
		if m.Finds(string(v)) {
			return []byte(m.Text(string(v))), true
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			masked, here := m.Value(item)
			items[i], found = masked, found || here
		}
		if found {
			return items, true
		}
	case map[string]any:
		fields := make(map[string]any, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) { // two names may be masked alike
			masked, here := m.Value(v[name])
			fields[m.Text(name)], found = masked, found || here || m.Finds(name)
		}
		if found {
			return fields, true
		}
	default:
		if text, scalar := valuetext.Scalar(v); scalar && reflect.TypeOf(v).Kind() != reflect.Bool {
			if m.Finds(text) {
				return m.Text(text), true
			}
		} else if text, err := valuetext.JSON(v); err == nil { // what has no JSON cannot be stored
			data, _ := decode(text)
			if masked, found := m.Value(data); found {
				return masked, true
			}
		}
	}
	return value, false
}

// Field returns a copy of a field's value in which all text below a secret's name, the field's own included, is masked.
// It reads the value as JSON, so it sees into a Go program's own types. One that has no JSON is returned as it is.
func Field(name string, value any) any {
	text, err := valuetext.JSON(value)
	if err != nil {
		return value
	}
	data, ok := decode(text)
	if !ok {
		return Mask
	}
	return maskBelow(data, IsSecret(name))
}

// FieldMasker returns a masker of the text that [Field] masks in some fields, for where that is echoed without its name.
// It reads only plain data.
func FieldMasker(fields map[string]any) Masker {
	var secrets []Secret
	var collect func(data any, secret bool)
	isSecret := map[string]bool{} // the items of a list repeat their names
	collect = func(data any, secret bool) {
		switch v := data.(type) {
		case string:
			if secret {
				secrets = append(secrets, Secret{v, Mask})
			}
		case []any:
			for _, item := range v {
				collect(item, secret)
			}
		case map[string]any:
			for name, item := range v {
				if _, flag := item.(bool); flag {
					continue
				}
				if _, known := isSecret[name]; !known {
					isSecret[name] = IsSecret(name)
				}
				collect(item, secret || isSecret[name])
			}
		}
	}
	collect(fields, false)
	return NewMasker(secrets...)
}

// maskBelow changes decoded JSON in place. secret says that a name above it is a secret's.
func maskBelow(data any, secret bool) any {
	switch v := data.(type) {
	case string:
		if secret {
			return Mask
		}
	case []any:
		for i, item := range v {
			v[i] = maskBelow(item, secret)
		}
	case map[string]any:
		for name, item := range v {
			v[name] = maskBelow(item, secret || IsSecret(name))
		}
	}
	return data
}

// decode keeps each digit of a number, as a json.Number. Text that is nested too deeply to decode is returned as it is.
func decode(text string) (data any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&data) != nil {
		return text, false
	}
	return data, true
}
