package langchain

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tmc/langchaingo/llms"

	"github.com/goapher/goapher/internal/llm/reply"
)

// A jsonSchema is the JSON schema of an answer, or of a tool's arguments.
type jsonSchema struct {
	resolved *jsonschema.Resolved
	text     json.RawMessage
}

func newJSONSchema(schema *jsonschema.Schema) (jsonSchema, error) {
	text, err := json.Marshal(schema)
	if err != nil {
		return jsonSchema{}, err
	}
	resolved, err := schema.Resolve(nil)
	return jsonSchema{resolved, text}, err
}

func schemaOf[T any]() (jsonSchema, error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return jsonSchema{}, err
	}
	return newJSONSchema(schema)
}

func parseSchema(text []byte) (jsonSchema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return jsonSchema{}, err
	}
	return newJSONSchema(&schema)
}

// request returns a request for an answer that fits the schema.
func (s jsonSchema) request(system, prompt string) request {
	r := prompted(system, fmt.Sprintf("%s\n\nAnswer with JSON and nothing else. It must fit this JSON Schema:\n%s", prompt, s.text))
	r.placeholder = placeholderFor(s.resolved.Schema())
	if s.resolved.Schema().Type == "object" { // the providers' JSON modes know nothing else
		r.schema, r.options = s.text, append(r.options, llms.WithJSONMode())
	}
	return r
}

func (s jsonSchema) check(text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	if err := s.resolved.Validate(value); err != nil {
		return fmt.Errorf("the JSON does not fit the schema: %s", strings.NewReplacer("validating root: ", "", "validating ", "at ").Replace(err.Error()))
	}
	return nil
}

// decode finds the JSON in an answer, and checks it against the schema and against T's own Validate, if it has one.
func decode[T any](s jsonSchema, answer string) (value T, err error) {
	text, err := reply.JSON(answer)
	if err != nil {
		return value, err
	}
	if err := s.check(text); err != nil {
		return value, err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, err
	}
	if v, ok := any(&value).(interface{ Validate() error }); ok {
		err = v.Validate()
	}
	return value, err
}

// jsonText is for prompts: it escapes no HTML, and shows what JSON cannot hold as Go would print it.
func jsonText(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(b.String())
}
