package langchain

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	mockName = "the mock model (USE_MOCK_LLM)"
	mockText = "[mock] A placeholder: USE_MOCK_LLM is set, so no model was asked."
)

// Mock reports whether m is the mock that $USE_MOCK_LLM asks for. A program that shows answers should say so, since
// a number or a truth value cannot carry the mark.
func (m *Model) Mock() bool { return m.mock }

func (r request) mockAnswer() string { return cmp.Or(r.placeholder, mockText) }

// placeholderFor returns JSON with the types that a schema asks for.
func placeholderFor(s *jsonschema.Schema) string {
	text, _ := json.Marshal(sample(s)) // it holds only what was decoded from JSON
	return string(text)
}

func sample(s *jsonschema.Schema) any {
	is := func(kind string) bool { return s != nil && (s.Type == kind || slices.Contains(s.Types, kind)) }
	switch {
	case s != nil && s.Const != nil:
		return *s.Const
	case s != nil && len(s.Enum) > 0:
		return s.Enum[0]
	case is("object"):
		object := map[string]any{}
		for _, name := range s.Required {
			object[name] = sample(s.Properties[name])
		}
		return object
	case is("array"):
		return slices.Repeat([]any{sample(s.Items)}, min(max(*cmp.Or(s.MinItems, new(1)), 0), 100))
	case is("boolean"):
		return true
	case is("number"), is("integer"):
		return max(*cmp.Or(s.Minimum, new(0.0)), 0)
	}
	return "[mock]"
}
