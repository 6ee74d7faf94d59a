package cli

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/server"
)

// A surface is the names that users depend on and that no compiler checks.
type surface map[string]bool

// TestTheSurfaceIsListed keeps the list that .ci/apidiff compares between commits. A line may be added to it, but
// never taken out.
func TestTheSurfaceIsListed(t *testing.T) {
	const path = "testdata/surface.txt"
	a, s := &app{stdout: io.Discard, stderr: io.Discard}, surface{}
	s.addCommand(a.root())

	schema, err := domain.Schema(a.domainOptions())
	require.NoError(t, err)
	s.addSchema("file", decoded(t, schema))

	api, err := server.New(server.Config{})
	require.NoError(t, err)
	request, response := httptest.NewRequest(http.MethodGet, "http://localhost/openapi.json", nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:1"
	api.ServeHTTP(response, request)
	require.NoError(t, api.Shutdown(context.Background()))
	require.Equal(t, http.StatusOK, response.Code)
	s.addRoutes(decoded(t, response.Body.Bytes()))

	text := strings.Join(slices.Sorted(maps.Keys(s)), "\n") + "\n"
	if os.Getenv("GOAPTEST_UPDATE") != "" {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	listed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(listed), text, "refresh it with GOAPTEST_UPDATE=1")
}

type object = map[string]any

func decoded(t *testing.T, text []byte) (o object) {
	require.NoError(t, json.Unmarshal(text, &o))
	return o
}

func member(o object, name string) object {
	inner, _ := o[name].(object)
	return inner
}

func (s surface) addCommand(cmd *cobra.Command) {
	s[cmd.CommandPath()] = true
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if s[cmd.CommandPath()+" --"+f.Name] = true; f.Shorthand != "" {
			s[cmd.CommandPath()+" -"+f.Shorthand] = true
		}
	})
	for _, sub := range cmd.Commands() {
		s.addCommand(sub)
	}
}

// addSchema adds the path of each property and each allowed word. It follows no reference, but visits each definition.
func (s surface) addSchema(at string, schema any) {
	switch schema := schema.(type) {
	case []any:
		for _, choice := range schema {
			s.addSchema(at, choice)
		}
	case object:
		for name, inner := range member(schema, "$defs") {
			s.addSchema(at+" "+name, inner)
		}
		for name, inner := range member(schema, "properties") {
			s[at+"."+name] = true
			s.addSchema(at+"."+name, inner)
		}
		words, _ := schema["enum"].([]any)
		for _, word := range words {
			if word, ok := word.(string); ok {
				s[at+" = "+word] = true
			}
		}
		for _, keyword := range []string{"items", "additionalProperties", "anyOf", "oneOf", "allOf", "then", "else"} {
			s.addSchema(at, schema[keyword])
		}
	}
}

func (s surface) addRoutes(openAPI object) {
	for path := range member(openAPI, "paths") {
		for method, operation := range member(member(openAPI, "paths"), path) {
			route := "route " + strings.ToUpper(method) + " " + path
			s[route] = true
			parameters, _ := operation.(object)["parameters"].([]any)
			for _, parameter := range parameters {
				s[route+" "+parameter.(object)["name"].(string)] = true
			}
		}
	}
	for name, schema := range member(member(openAPI, "components"), "schemas") {
		s.addSchema("body "+name, schema)
	}
}
