package mcptools_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/saga"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, servers ...mcptools.Server) *mcptools.Client {
	client, err := mcptools.Connect(t.Context(), servers...)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

func toolNamed(t *testing.T, client *mcptools.Client, name string) tools.Tool {
	for _, tool := range client.Tools() {
		if tool.Name() == name {
			return tool
		}
	}
	require.FailNow(t, "no tool "+name)
	return nil
}

func pairsOf(client *mcptools.Client) map[string]string {
	pairs := map[string]string{}
	for _, tool := range client.Tools() {
		if pair, ok := tool.(interface{ Pair() (saga.Pair, bool) }).Pair(); ok {
			pairs[pair.Action] = pair.Undo
		}
	}
	return pairs
}

// A rawServer speaks streamable HTTP in JSON that no SDK has touched.
type rawServer struct {
	*httptest.Server
	mu       sync.Mutex
	sessions int
	calls    []string
}

// startRaw serves the pages of tools, by cursor. A call gets what answer returns, as the members of its response after
// the id; or what answer wrote, if it returns nothing.
func startRaw(t *testing.T, pages map[string]string, answer func(w http.ResponseWriter, r *http.Request, tool string) string) *rawServer {
	s := &rawServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Cursor, Name string
				Arguments    json.RawMessage
			}
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		members := `"error": {"code": -32601, "message": "no such method"}`
		switch request.Method {
		case "initialize":
			s.sessions++
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(s.sessions))
			members = `"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "raw", "version": "1"}}`
		case "tools/list":
			members = `"result": ` + pages[request.Params.Cursor]
		case "tools/call":
			s.calls = append(s.calls, request.Params.Name+string(request.Params.Arguments))
			if members = answer(w, r, request.Params.Name); members == "" {
				return
			}
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, %s}`, request.ID, members)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *rawServer) called() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

func textResult(text string) string {
	return fmt.Sprintf(`"result": {"content": [{"type": "text", "text": %q}]}`, text)
}

func onePage(tools string) map[string]string {
	return map[string]string{"": `{"tools": [` + tools + `]}`}
}
