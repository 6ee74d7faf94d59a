// Package wire adds to the requests of langchaingo's clients what those cannot carry. It knows each protocol by its path.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// Extras is what to change in a call.
type Extras struct {
	NoTemperature bool
	// Effort is how hard the model is to reason.
	Effort string
	// ContextSize is for Ollama, in tokens.
	ContextSize int
	// Schema is one that the answer must fit.
	Schema json.RawMessage
	// Turns are the model's earlier answers that had calls.
	Turns []Turn
}

type extrasKey struct{}

// With returns a context whose requests get extras, provided that they go through a [Transport].
func With(ctx context.Context, extras Extras) context.Context {
	return context.WithValue(ctx, extrasKey{}, extras)
}

// A Transport gives each request the extras of its context, and passes it on.
type Transport struct{ Next http.RoundTripper }

// RoundTrip leaves a request alone that has no extras, or whose protocol it does not know.
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	extras, given := req.Context().Value(extrasKey{}).(Extras)
	var amend func(object)
	anthropic := strings.HasSuffix(req.URL.Path, "/messages")
	switch path := req.URL.Path; {
	case anthropic:
		amend = extras.anthropic
	case strings.HasSuffix(path, "/chat/completions"):
		amend = extras.openAI
	case strings.HasSuffix(path, "/api/chat"):
		amend = extras.ollamaChat
	case strings.HasSuffix(path, "/api/embed"):
		amend = extras.ollama
	}
	if !given || amend == nil || req.Body == nil {
		return t.Next.RoundTrip(req)
	}
	body, err := rewrite(req.Body, amend)
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	resp, err := t.Next.RoundTrip(req)
	if err != nil || !anthropic || resp.StatusCode != http.StatusOK || strings.Contains(resp.Header.Get("Content-Type"), "event-stream") {
		return resp, err
	}
	if body, err = rewrite(resp.Body, withoutThinking); err != nil {
		return nil, err
	}
	resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return resp, nil
}

// rewrite reads and closes a body, and changes it if it is a JSON object.
func rewrite(body io.ReadCloser, change func(object)) ([]byte, error) {
	defer body.Close()
	text, err := io.ReadAll(body)
	if fields := objectOf(text); err == nil && len(fields) > 0 {
		change(fields)
		return json.Marshal(fields)
	}
	return text, err
}

// An object keeps its values as they were written: a schema's order matters to a model, and an id may be long.
type object map[string]json.RawMessage

// objectOf returns an empty object for anything else.
func objectOf(text []byte) object {
	var o object
	if json.Unmarshal(text, &o) != nil || o == nil {
		return object{}
	}
	return o
}

func (o object) set(name string, value any) {
	o[name], _ = json.Marshal(value) // it is made of JSON
}

func (o object) text(name string) (text string) {
	_ = json.Unmarshal(o[name], &text) // anything else reads as none
	return text
}

func (o object) list(name string) (items []object) {
	_ = json.Unmarshal(o[name], &items) // anything else reads as none
	return items
}
