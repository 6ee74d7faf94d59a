package mcptools_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

func TestHintsAndPairsAreReadFromEveryPage(t *testing.T) {
	server := startRaw(t, map[string]string{
		"": `{"nextCursor": "2", "tools": [
			{"name": "add", "annotations": {"x-compensation-pair": "remove", "x-action-type": "create"}},
			{"name": "look", "annotations": {"readOnlyHint": true, "x-compensation-pair": "remove"}},
			{"name": "count", "_meta": {"x-action-type": "READ"}}]}`,
		"2": `{"nextCursor": "3", "tools": []}`,
		"3": `{"tools": [
			{"name": "remove", "annotations": {"idempotentHint": true}, "_meta": {"x-compensation-pair": "add", "x-action-type": "delete"}},
			{"name": "charge"},
			{"name": "refund", "annotations": {"x-compensation-pair": "charge", "x-action-type": "compensation"}},
			{"name": "send", "annotations": {"x-compensation-pair": "unsend", "x-action-type": 7}}]}`,
	}, nil)
	client := connect(t, mcptools.Server{URL: server.URL})

	assert.Equal(t, map[string]string{"add": "remove", "remove": "add", "charge": "refund"}, pairsOf(client))
	for name, want := range map[string]qos.ActionQos{"add": qos.FireOnce, "look": qos.Retry, "count": qos.Retry, "remove": qos.Retry, "send": qos.FireOnce} {
		assert.Equal(t, want, must(client.Action(goap.ActionSpec{Name: name}, mcptools.Binding{})).Qos, name)
	}
}

func TestPagesThatNeverEndAreRefused(t *testing.T) {
	const page = `{"nextCursor": "again", "tools": []}`
	_, err := mcptools.Connect(t.Context(), mcptools.Server{URL: startRaw(t, map[string]string{"": page, "again": page}, nil).URL})
	assert.ErrorContains(t, err, "cursor repeats")
}

func TestToolsOfOneNameAreToldApartWithTheirUndos(t *testing.T) {
	const both = `{"name": "book", "annotations": {"x-compensation-pair": "cancel"}}, {"name": "cancel"}`
	ok := func(http.ResponseWriter, *http.Request, string) string { return textResult("ok") }
	air, rail := startRaw(t, onePage(both+`, {"name": "upgrade"}`), ok), startRaw(t, onePage(both), ok)
	client := connect(t, mcptools.Server{Name: "air", URL: air.URL}, mcptools.Server{Name: "rail", URL: rail.URL})

	assert.Equal(t, map[string]string{"air_book": "air_cancel", "rail_book": "rail_cancel"}, pairsOf(client))
	must(toolNamed(t, client, "rail_book").Call(t.Context(), `{"n": 9007199254740993}`))
	assert.Equal(t, []string{`book{"n":9007199254740993}`}, rail.called())
	must(client.Action(goap.ActionSpec{Name: "upgrade"}, mcptools.Binding{}))
	must(client.Action(goap.ActionSpec{Name: "air_upgrade"}, mcptools.Binding{}))
	_, err := client.Action(goap.ActionSpec{Name: "book"}, mcptools.Binding{})
	assert.ErrorContains(t, err, "several servers")

	_, err = mcptools.Connect(t.Context(), mcptools.Server{Name: "x", URL: air.URL}, mcptools.Server{Name: "x", URL: rail.URL})
	assert.ErrorContains(t, err, "a Name of its own")
}

func TestAFailedCallSaysWhetherItMayHaveHappened(t *testing.T) {
	status := func(code int) func(http.ResponseWriter) string {
		return func(w http.ResponseWriter) string {
			if code == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "3")
			}
			w.WriteHeader(code)
			return ""
		}
	}
	members := func(text string) func(http.ResponseWriter) string {
		return func(http.ResponseWriter) string { return text }
	}
	for name, c := range map[string]struct {
		answer func(http.ResponseWriter) string
		want   qos.Failure
	}{
		"isError":       {members(`"result": {"isError": true, "content": []}`), qos.Failure{}},
		"bad arguments": {members(`"error": {"code": -32602, "message": "no"}`), qos.Failure{NotApplied: true, Permanent: true}},
		"bad output":    {members(`"error": {"code": -32602, "message": "Invalid structured content for tool pay"}`), qos.Failure{Unknown: true}},
		"internal":      {members(`"error": {"code": -32603, "message": "oops"}`), qos.Failure{Unknown: true}},
		"not JSON":      {members(`oops`), qos.Failure{Unknown: true}},
		"429":           {status(429), qos.Failure{NotApplied: true, RetryAfter: 3 * time.Second}},
		"401":           {status(401), qos.Failure{NotApplied: true}},
		"502":           {status(502), qos.Failure{Unknown: true}},
		"hang-up":       {func(http.ResponseWriter) string { panic(http.ErrAbortHandler) }, qos.Failure{Unknown: true}},
		"a stream that ends": {func(w http.ResponseWriter) string {
			w.Header().Set("Content-Type", "text/event-stream")
			return ""
		}, qos.Failure{Unknown: true}},
	} {
		t.Run(name, func(t *testing.T) {
			server := startRaw(t, onePage(`{"name": "pay"}`), func(w http.ResponseWriter, _ *http.Request, _ string) string { return c.answer(w) })
			_, err := toolNamed(t, connect(t, mcptools.Server{URL: server.URL}), "pay").Call(t.Context(), "{}")
			require.Error(t, err)
			assert.Equal(t, c.want, qos.Classify(err), "%v", err)
			assert.Len(t, server.called(), 1)
		})
	}
}

func TestASessionThatTheServerForgotIsOpenedAgain(t *testing.T) {
	server := startRaw(t, onePage(`{"name": "pay"}`), func(w http.ResponseWriter, r *http.Request, _ string) string {
		if r.Header.Get("Mcp-Session-Id") == "1" {
			w.WriteHeader(http.StatusNotFound)
			return ""
		}
		return textResult(r.Header.Get("Authorization"))
	})
	client := connect(t, mcptools.Server{URL: server.URL, Header: http.Header{"authorization": {"Bearer t"}}})
	assert.Equal(t, "Bearer t", must(toolNamed(t, client, "pay").Call(t.Context(), "{}")))
}

func TestAnUndoThatIsAmbiguousCancelsNothing(t *testing.T) {
	server := startRaw(t, onePage(`{"name": "book", "annotations": {"x-compensation-pair": "cancel"}}, {"name": "cancel"}`),
		func(http.ResponseWriter, *http.Request, string) string {
			return textResult(`{"seat_id": 1, "order_id": 2}`)
		})
	book := must(connect(t, mcptools.Server{URL: server.URL}).Action(goap.ActionSpec{Name: "book"}, mcptools.Binding{}))
	assert.ErrorIs(t, book.Compensate(t.Context(), must(book.Execute(t.Context(), nil))), saga.ErrUnclear)
	assert.Equal(t, []string{"book{}"}, server.called())
}

// goServer is on the Go SDK. Its tool "die" ends the process.
func goServer() *mcp.Server {
	type sum struct {
		N int64 `json:"n"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "go"}, &mcp.ServerOptions{PageSize: 1})
	mcp.AddTool(server, &mcp.Tool{Name: "double", Meta: mcp.Meta{"x-compensation-pair": "die"}},
		func(_ context.Context, _ *mcp.CallToolRequest, in sum) (*mcp.CallToolResult, sum, error) {
			return nil, sum{2 * in.N}, nil
		})
	mcp.AddTool(server, &mcp.Tool{Name: "die"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		os.Stderr.WriteString("out of cheese\n")
		os.Exit(1)
		return nil, nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "env"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, map[string]any{"zone": os.Getenv("TZ"), "key": os.Getenv("OPENAI_API_KEY")}, nil
	})
	return server
}

func TestMain(m *testing.M) {
	if os.Getenv("BE_A_SERVER") != "" {
		_ = goServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

var ourselves = mcptools.Server{Command: []string{os.Args[0]}, Env: []string{"BE_A_SERVER=1", "GORACE=atexit_sleep_ms=0"}}

func TestAServerOnTheGoSDKWorksOverEachTransport(t *testing.T) {
	pick := func(*http.Request) *mcp.Server { return goServer() }
	routes := http.NewServeMux()
	routes.Handle("/mcp/", mcp.NewStreamableHTTPHandler(pick, nil))
	routes.Handle("/moved", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	routes.Handle("/sse", mcp.NewSSEHandler(pick, nil))
	listener := httptest.NewServer(routes)
	t.Cleanup(listener.Close)

	for name, server := range map[string]mcptools.Server{
		"stdio": ourselves, "streamable": {URL: listener.URL + "/moved"}, "sse": {URL: listener.URL + "/sse", SSE: true},
	} {
		t.Run(name, func(t *testing.T) {
			opening, cancel := context.WithCancel(t.Context())
			client := must(mcptools.Connect(opening, server))
			defer client.Close()
			cancel()

			assert.Equal(t, map[string]string{"double": "die"}, pairsOf(client))
			double := must(client.Action(goap.ActionSpec{Name: "double"}, mcptools.Binding{}))
			assert.Equal(t, goap.Conditions{"n": goap.Present()}, double.Preconditions)
			assert.Equal(t, goap.State{"double": map[string]any{"n": 42}}, must(double.Execute(t.Context(), goap.State{"n": 21, "other": 1})))
		})
	}
}

func TestACommandThatDiesLeavesADoubtAndIsStartedAgain(t *testing.T) {
	client := connect(t, ourselves)
	_, err := toolNamed(t, client, "die").Call(t.Context(), "")
	assert.True(t, qos.Classify(err).Unknown, "%v", err)
	assert.ErrorContains(t, err, "out of cheese")
	assert.JSONEq(t, `{"n": 2}`, must(toolNamed(t, client, "double").Call(t.Context(), `{"n": 1}`)))

	client.Close()
	_, err = toolNamed(t, client, "double").Call(t.Context(), `{"n": 1}`)
	assert.ErrorContains(t, err, "closed")
}

func TestAServerThatCannotBeReachedHasDoneNothing(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, server := range []mcptools.Server{{Command: []string{"no-such-program"}}, {URL: gone.URL + "/secret-path"}, {URL: gone.URL + "/secret-path", SSE: true}} {
		_, err := mcptools.Connect(t.Context(), server)
		assert.Equal(t, qos.Failure{NotApplied: true}, qos.Classify(err))
		assert.NotContains(t, err.Error(), "secret-path")
	}
}
