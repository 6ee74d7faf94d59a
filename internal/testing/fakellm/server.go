// Package fakellm is a local HTTP server that speaks the documented protocols of OpenAI, Anthropic, Gemini's
// OpenAI-compatible endpoint and Ollama, errors included. There is no model behind it: a function decides each reply.
// Tests and the examples' offline mode point the real clients at it.
package fakellm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Request is a call, in the terms that the protocols share.
type Request struct {
	// Provider is "openai", "anthropic", "gemini" or "ollama".
	Provider, Model, Key string
	Messages             []Message
	Tools                []string
	// JSON says that the provider's JSON mode was asked for.
	JSON bool
}

// Message has the role "system", "user", "assistant" or "tool".
type Message struct{ Role, Text string }

// Last returns the text of the last message.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Text }

// Reply is what the server does. A token is a word, of the messages and of Text.
type Reply struct {
	Text  string
	Calls []Call
	// CutOff says that the answer reached its limit.
	CutOff bool

	Fault      Fault
	RetryAfter time.Duration
}

// Call is a call of a tool. Arguments is meant to be JSON.
type Call struct{ Name, Arguments string }

// object returns the arguments for a provider that always sends an object.
func (c Call) object() json.RawMessage {
	if json.Unmarshal([]byte(c.Arguments), new(object)) != nil {
		return json.RawMessage("{}")
	}
	return json.RawMessage(c.Arguments)
}

// Script gives the replies in turn, and then the last one again.
func Script(replies ...Reply) func(Request) Reply {
	next := 0
	return func(Request) Reply {
		next++
		return replies[min(next, len(replies))-1]
	}
}

// Server listens on the loopback interface.
type Server struct {
	*httptest.Server
	answer func(Request) Reply

	mu       sync.Mutex
	requests []Request
}

// Start starts a server. It calls answer for one request at a time.
func Start(answer func(Request) Reply) *Server {
	s, routes := &Server{answer: answer}, http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", s.chat("openai", openAI{}))
	routes.Handle("POST /v1beta/openai/chat/completions", s.chat("gemini", openAI{}))
	routes.Handle("POST /v1/messages", s.chat("anthropic", anthropic{}))
	routes.Handle("POST /api/chat", s.chat("ollama", ollama{}))
	routes.HandleFunc("POST /v1/embeddings", openAIEmbeddings)
	routes.HandleFunc("POST /api/embed", ollamaEmbeddings)
	s.Server = httptest.NewServer(routes)
	return s
}

// BaseURL returns the address to give a provider's client.
func (s *Server) BaseURL(provider string) string {
	if provider == "openai" {
		return s.URL + "/v1"
	}
	return s.URL
}

// Requests returns the chat requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// A protocol refuses a request that the provider would refuse.
type protocol interface {
	read(body []byte) (Request, error)
	write(r Request, reply Reply, input, output int) object
}

type object = map[string]any

func (s *Server) chat(provider string, p protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what is cut short does not parse
		request, err := p.read(body)
		if err != nil {
			send(w, http.StatusBadRequest, envelope(provider, "invalid_request_error", "", err.Error()))
			return
		}
		request.Provider = provider
		request.Key = r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")

		s.mu.Lock()
		s.requests = append(s.requests, request)
		reply := s.answer(request)
		s.mu.Unlock()

		if reply.Fault != "" {
			fail(w, r, request, reply)
			return
		}
		input := 0
		for _, m := range request.Messages {
			input += len(strings.Fields(m.Text))
		}
		send(w, http.StatusOK, p.write(request, reply, input, len(strings.Fields(reply.Text))))
	}
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
