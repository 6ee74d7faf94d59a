package mcptools

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/planreport"
	"github.com/goapher/goapher/internal/text/suggest"
)

// input is the arguments of one of our own tools. Each takes state, and one of the other two as its option.
type input struct {
	State   goap.State `json:"state"`
	Without []string   `json:"without"`
	ID      string     `json:"id"`
}

func (s *domainServer) schema(option string) *jsonschema.Schema {
	closed := func(properties map[string]*jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{Type: "object", Properties: properties, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	}
	keys := map[string]*jsonschema.Schema{}
	for key, value := range s.inputs {
		keys[key] = &jsonschema.Schema{Type: jsonType(value), Description: "A key of the starting state."}
		keys[key].Default, _ = json.Marshal(value) // a key can do without one
	}
	options := map[string]*jsonschema.Schema{
		"without": {Type: "array", Items: &jsonschema.Schema{Type: "string"}, Description: "Actions to plan without, as if they were broken."},
		"id":      {Type: "string", Description: "Names the run. A second call with that id carries it on or returns its result, and repeats nothing."},
	}
	return closed(map[string]*jsonschema.Schema{"state": closed(keys), option: options[option]})
}

func jsonType(value any) string {
	switch v := reflect.ValueOf(value); {
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return "number"
	default:
		return map[reflect.Kind]string{reflect.Bool: "boolean", reflect.String: "string", reflect.Slice: "array", reflect.Map: "object"}[v.Kind()]
	}
}

// read returns the arguments, with the whole of the starting state.
func (s *domainServer) read(arguments json.RawMessage, option string) (in input, err error) {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && (json.Unmarshal(arguments, &given) != nil || json.Unmarshal(arguments, &in) != nil) {
		return in, fmt.Errorf("the arguments must be an object with state and %s, as the tool's schema has them", option)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name != "state" && name != option {
			return in, suggest.Unknown("argument", name, []string{"state", option})
		}
	}
	if in.ID != "" && s.dom.Config.Store == nil {
		return in, fmt.Errorf("this server stores no runs, so it cannot honour the id %q", in.ID)
	}

	if err := s.dom.CheckSecrets(in.State); err != nil {
		return in, err
	}

	state := s.dom.State.Clone()
	for _, key := range slices.Sorted(maps.Keys(in.State)) {
		old, declared := s.inputs[key]
		switch want := jsonType(old); {
		case !declared:
			return in, suggest.Unknown("changeable key", key, slices.Sorted(maps.Keys(s.inputs)))
		case want != "" && jsonType(in.State[key]) != want:
			return in, fmt.Errorf("the state key %q must be of type %s", key, want)
		}
		state[key] = in.State[key]
	}
	in.State = state
	return in, planreport.CheckNames(s.dom, state, in.Without)
}
