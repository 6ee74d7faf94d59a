package langchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tmc/langchaingo/llms/anthropic"

	"github.com/goapher/goapher/internal/action/httprecord"
	"github.com/goapher/goapher/internal/llm/wire"
	"github.com/goapher/goapher/qos"
)

// HTTPClient returns the client to give to a langchaingo model that you make yourself. Those models reduce an error
// to its text, or to less. Through this client a [Model] still learns the status, the provider's error code, the
// Retry-After header, and whether a connection was ever made.
//
// It also adds to a Model's requests what those models cannot send: a schema, and an agent's earlier thinking.
func HTTPClient() *http.Client {
	client := httprecord.Client()
	client.Transport = wire.Transport{Next: client.Transport}
	return client
}

// exchange runs fn, which calls the provider, within the model's timeout. It returns an error that has its classes.
func (m *Model) exchange(ctx context.Context, fn func(context.Context) error) (r replyMetadata, err error) {
	recorder := httprecord.Recorder{KeepBodies: true}
	timeout := cmp.Or(m.Timeout, defaultTimeout)
	bounded, cancel := context.WithTimeout(recorder.Context(ctx), timeout)
	defer cancel()
	defer func() {
		if p := recover(); p != nil { // the clients trust a reply to have every field
			err = qos.Unknown(fmt.Errorf("%v: its client could not read the reply: %v", m, p))
		}
	}()

	err = fn(bounded)
	// Ollama's client returns no error for a reply that broke off, or for a status that came with no body.
	recorded := recorder.Record()
	r = parseMetadata(recorded.Bodies)
	r.body = recorded.Bodies
	if s := recorded.Status; s != nil { // Ollama answers a schema that it cannot use with 500
		r.invalid = slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}, s.StatusCode)
	}
	recorded.ConnErr = cmp.Or(recorded.ConnErr, r.truncationError())
	switch {
	case err == nil && !recorded.Failed() && !r.failed():
		return r, nil
	case ctx.Err() != nil:
		return r, fmt.Errorf("%v: %w", m, ctx.Err())
	case bounded.Err() != nil && recorded.Status == nil:
		return r, fmt.Errorf("%v: no answer within %v: %w", m, timeout, context.DeadlineExceeded)
	case errors.Is(err, anthropic.ErrEmptyResponse) && r.StopReason != "":
		return r, nil // an answer, with nothing in it
	default:
		return r, m.classifyError(ctx, err, recorded, r)
	}
}
