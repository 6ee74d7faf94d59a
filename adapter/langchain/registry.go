package langchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/internal/llm/reply"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/qos"
)

// A registry is a checked list of tools.
type registry []registeredTool

// A registeredTool takes a JSON object if it is structured, and otherwise one text, which a model gives as {"input": ...}.
type registeredTool struct {
	tools.Tool
	structured bool
	schema     jsonSchema
}

const textInput = `{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`

var invalidInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// wireName spells a name as the providers demand.
func wireName(name string) string {
	name = cmp.Or(invalidInName.ReplaceAllString(name, "_"), "_")
	return name[:min(len(name), 64)]
}

func newRegistry(all []tools.Tool) (registry, error) {
	var reg registry
	named := map[string]string{}
	for i, tool := range all {
		if tool == nil || tool.Name() == "" {
			return nil, fmt.Errorf("tool %d is nil or has no name", i+1)
		}
		if other, taken := named[wireName(tool.Name())]; taken {
			return nil, fmt.Errorf("a model cannot tell the tools %q and %q apart", other, tool.Name())
		}
		named[wireName(tool.Name())] = tool.Name()

		t, schema := registeredTool{Tool: tool}, json.RawMessage(textInput)
		if typed, ok := tool.(interface{ InputSchema() json.RawMessage }); ok {
			t.structured, schema = true, typed.InputSchema()
		}
		if !json.Valid(schema) {
			return nil, fmt.Errorf("the input schema of tool %q is not JSON", tool.Name())
		}
		t.schema, _ = parseSchema(schema) // a schema that we cannot follow is left to the tool to enforce
		t.schema.text = schema
		reg = append(reg, t)
	}
	return reg, nil
}

func qosOf(tool tools.Tool) (q qos.ActionQos, declared bool) {
	if t, ok := tool.(interface{ Qos() qos.ActionQos }); ok {
		return t.Qos(), true
	}
	return q, false
}

func (reg registry) find(name string) (registeredTool, error) {
	var names []string
	for _, t := range reg {
		if t.Name() == name || wireName(t.Name()) == name {
			return t, nil
		}
		names = append(names, t.Name())
	}
	return registeredTool{}, suggest.Unknown("tool", name, names)
}

func (reg registry) definitions() []llms.Tool {
	var definitions []llms.Tool
	for _, t := range reg {
		definitions = append(definitions, llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
			Name: wireName(t.Name()), Description: t.Description(), Parameters: t.schema.text,
		}})
	}
	return definitions
}

// arguments reads what a model wrote for a call. Whatever it returns with an error is fit to show in a summary.
func (t registeredTool) arguments(written string) (map[string]any, error) {
	args := map[string]any{}
	text, err := reply.JSON(orEmptyObject(written))
	if err == nil {
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.UseNumber() // an id may have more digits than a float64
		err = decoder.Decode(&args)
	}
	if err != nil {
		return map[string]any{"arguments": written}, errors.New("the arguments are not a JSON object")
	}
	if t.schema.resolved != nil {
		err = t.schema.check(text)
	}
	return args, err
}

// inputFor returns arguments as the tool takes them.
func (t registeredTool) inputFor(args map[string]any) string {
	if !t.structured && len(args) == 1 {
		for _, value := range args {
			if text, ok := value.(string); ok {
				return text
			}
		}
	}
	if args == nil {
		return "{}"
	}
	return jsonText(args)
}

func orEmptyObject(text string) string {
	if slices.Contains([]string{"", "null"}, strings.TrimSpace(text)) {
		return "{}"
	}
	return text
}
