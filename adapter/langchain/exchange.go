package langchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tmc/langchaingo/llms/anthropic"

	"github.com/goapher/goapher/internal/action/httprecord"
	"github.com/goapher/goapher/qos"
)

// HTTPClient returns the client to give to a langchaingo model that you make yourself. Those models reduce an error
// to its text, or to less. Through this client a [Model] still learns the status, the provider's error code, the
// Retry-After header, and whether a connection was ever made.
func HTTPClient() *http.Client { return httprecord.Client() }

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
