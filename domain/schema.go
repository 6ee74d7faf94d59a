package domain

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// definitions starts every reference to a named part of the schema.
const definitions = "#/$defs/"

// Schema returns the JSON Schema of domain files, with the kinds of action in opts. It is generated from the tables
// that [Parse] reads by, and gives each key in its usual spelling only.
func Schema(opts Options) ([]byte, error) {
	root := fileTable(opts).schema()
	root.Schema = "https://json-schema.org/draft/2020-12/schema"
	root.Title = "goapher domain"
	defs := map[string]*jsonschema.Schema{}
	hoist(root, defs)
	root.Defs = defs

	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

// hoist moves the definitions found anywhere in s into defs.
func hoist(s *jsonschema.Schema, defs map[string]*jsonschema.Schema) {
	if s == nil {
		return
	}
	maps.Copy(defs, s.Defs)
	parts := slices.Concat(s.AnyOf, []*jsonschema.Schema{s.Items, s.AdditionalProperties})
	parts = slices.AppendSeq(parts, maps.Values(s.Properties))
	parts = slices.AppendSeq(parts, maps.Values(s.Defs))
	s.Defs = nil
	for _, part := range parts {
		hoist(part, defs)
	}
}
