package mcptools

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// annotations holds those of each tool as the server sent them. The SDK's struct drops the keys that it does not know.
type annotations struct {
	mu        sync.Mutex
	listening bool
	byTool    map[string]map[string]any
}

// listen collects annotations until stop is called, and so spares the results of calls a second decoding.
func (a *annotations) listen() (stop func() map[string]map[string]any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.listening, a.byTool = true, map[string]map[string]any{}
	return func() map[string]map[string]any {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.listening = false
		return a.byTool
	}
}

func (a *annotations) record(message jsonrpc.Message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var page struct {
		Tools []struct {
			Name        string
			Annotations map[string]any
		}
	}
	if response, ok := message.(*jsonrpc.Response); ok && a.listening && json.Unmarshal(response.Result, &page) == nil {
		for _, tool := range page.Tools {
			a.byTool[tool.Name] = tool.Annotations
		}
	}
}

// recordBody reads the body of an HTTP response: one message, or a stream of events.
func (a *annotations) recordBody(body []byte) {
	texts := []string{string(body)}
	for event := range strings.SplitSeq(strings.ReplaceAll(string(body), "\r\n", "\n"), "\n\n") {
		var data strings.Builder
		for line := range strings.Lines(event) {
			if rest, ok := strings.CutPrefix(line, "data:"); ok {
				data.WriteString(rest)
			}
		}
		texts = append(texts, data.String())
	}
	for _, text := range texts {
		if message, err := jsonrpc.DecodeMessage([]byte(text)); err == nil {
			a.record(message)
		}
	}
}

// recordingTransport shows a session's annotations each message that arrives, and ends the session as soon as none can. It cannot
// wrap a streamable transport, whose connection the SDK tells of the protocol's version by a method that is not exported.
type recordingTransport struct {
	mcp.Transport
	session *session
}

func (t recordingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return recordingConnection{connection, t.session}, err
}

type recordingConnection struct {
	mcp.Connection
	session *session
}

func (c recordingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if err != nil {
		c.session.end()
	}
	c.session.annotations.record(message)
	return message, err
}
