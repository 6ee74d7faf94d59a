package domain

import (
	"github.com/goapher/goapher/internal/text/document"
)

// A jsonTemplate makes a JSON value. Placeholders are filled in before encoding, so no value can change the structure.
type jsonTemplate func(*scope) (any, error)

func jsonBody() shape[jsonTemplate] {
	return shape[jsonTemplate]{read: readJSONTemplate, schema: data().schema}
}

func readJSONTemplate(d *decoder, n *document.Node) jsonTemplate {
	switch n.Kind {
	case document.String:
		return stringTemplate(templated().read(d, n))
	case document.List:
		return listTemplate(listOf(jsonBody()).read(d, n))
	case document.Map:
		return objectTemplate(mapOf(jsonBody()).read(d, n))
	}
	value := data().read(d, n)
	return func(*scope) (any, error) { return value, nil }
}

func stringTemplate(t template) jsonTemplate {
	if len(t) == 1 {
		return func(s *scope) (any, error) { return s.value(t[0]) }
	}
	return func(s *scope) (any, error) { return s.fill(t) }
}

func listTemplate(items []jsonTemplate) jsonTemplate {
	return func(s *scope) (_ any, err error) {
		list := make([]any, len(items))
		for i, item := range items {
			if list[i], err = item(s); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
}

func objectTemplate(fields map[string]jsonTemplate) jsonTemplate {
	return func(s *scope) (_ any, err error) {
		object := make(map[string]any, len(fields))
		for name, field := range fields {
			if object[name], err = field(s); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
}
