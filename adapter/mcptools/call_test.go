package mcptools_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestACommandInheritsNoKeys(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "open-sesame")
	t.Setenv("TZ", "UTC")
	variables := must(toolNamed(t, connect(t, ourselves), "env").Call(t.Context(), ""))
	assert.JSONEq(t, `{"zone": "UTC", "key": ""}`, variables)
}

func TestErrorsHoldNeitherAHeaderNorTheSecretsOfAURL(t *testing.T) {
	server := startRaw(t, onePage(`{"name": "pay"}`), func(http.ResponseWriter, *http.Request, string) string {
		return `"error": {"code": -32602, "message": "open-sesame has expired"}`
	})
	client := connect(t, mcptools.Server{URL: server.URL, Header: http.Header{"Authorization": {"Bearer open-sesame"}}})
	_, err := toolNamed(t, client, "pay").Call(t.Context(), "")
	assert.ErrorContains(t, err, "[MASKED] has expired")
	assert.True(t, qos.Classify(err).NotApplied)

	gone := httptest.NewServer(nil)
	gone.Close()
	_, err = mcptools.Connect(t.Context(), mcptools.Server{URL: strings.Replace(gone.URL, "//", "//me:word@", 1) + "/mcp?k=open-sesame"})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "open-sesame")
}

func TestOnlyAnIdempotentUndoIsRetriedOnceItMayHaveHappened(t *testing.T) {
	for hints, calls := range map[string]int{`{}`: 1, `{"idempotentHint": true}`: 5} {
		tools := `{"name": "pay", "annotations": {"x-compensation-pair": "refund"}}, {"name": "refund", "annotations": ` + hints + `}`
		server := startRaw(t, onePage(tools), func(w http.ResponseWriter, _ *http.Request, tool string) string {
			if tool == "refund" {
				w.WriteHeader(http.StatusGatewayTimeout)
				return ""
			}
			return textResult(`{"payment_id": "P1"}`)
		})
		spec := goap.ActionSpec{Name: "pay", CompensateQos: qos.ActionQos{BackoffInitial: time.Microsecond}}
		pay := must(connect(t, mcptools.Server{URL: server.URL}).Action(spec, mcptools.Binding{}))
		ship := goap.ActionSpec{
			Name: "ship", Preconditions: goap.Conditions{"pay": goap.Present()}, Effects: goap.Effects{"shipped": true}, Qos: qos.FireOnce,
			Execute: func(context.Context, goap.State) (goap.State, error) { return nil, errors.New("no stock") },
		}
		goal := goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}}
		result, _ := must(graph.New([]goap.ActionSpec{pay, ship}, graph.Config{})).Invoke(t.Context(), goal, nil)
		assert.Len(t, result.UndoFailed, 1, hints)
		assert.Len(t, server.called(), 1+calls, hints)
	}
}

func TestAFileCallsAToolThatWantsAnArgumentInAHeader(t *testing.T) {
	var calls atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "go"}, nil)
	schema := json.RawMessage(`{"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}`)
	server.AddTool(&mcp.Tool{Name: "deploy", InputSchema: schema}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		calls.Add(1)
		return &mcp.CallToolResult{}, nil
	})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	defer listener.Close()
	var pool mcptools.Pool
	defer pool.Close()

	file := `{goal: {up: true}, actions: [{name: deploy, effects: {up: true}, mcp: {server: {url: "` + listener.URL + `"}, tool: deploy, arguments: {region: eu}}}]}`
	dom := must(domain.Parse("deploy.yaml", []byte(file), domain.Options{Kinds: []domain.Kind{pool.Kind()}}))
	_, err := must(graph.New(dom.Actions, dom.Config)).Invoke(t.Context(), dom.Goal, dom.State)
	require.NoError(t, err)
	assert.Equal(t, int32(1), calls.Load())
}
