package langchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/goapher/goapher/qos"
)

const (
	maxErrorBody  = 64 << 10
	maxAnswerBody = 256 << 20 // room for a batch of embeddings
)

// HTTPClient returns the client to give to a langchaingo model that you make yourself. Those models reduce an error
// to its text, or to less. Through this client a [Model] still learns the status, the provider's error code, the
// Retry-After header, and whether a connection was ever made.
func HTTPClient() *http.Client {
	return &http.Client{
		Transport: witness{},
		// Go would carry a key in a header of the provider's own, such as x-api-key, to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A sighting is what the transport saw go wrong with the latest request of a call.
type sighting struct {
	broken error // the connection's
	status *qos.HTTPError
	header http.Header
	body   []byte
}

type sightingKey struct{}

// exchange runs fn, which calls the provider, within the model's timeout. It returns an error that has its classes.
func (m *Model) exchange(ctx context.Context, fn func(context.Context) error) (err error) {
	timeout, seen := cmp.Or(m.Timeout, defaultTimeout), &sighting{}
	bounded, cancel := context.WithTimeout(context.WithValue(ctx, sightingKey{}, seen), timeout)
	defer cancel()
	defer func() {
		if p := recover(); p != nil { // the clients trust a reply to have every field
			err = qos.Unknown(fmt.Errorf("%v: its client could not read the reply: %v", m, p))
		}
	}()

	// Ollama's client returns no error for a reply that broke off, or for a status that came with no body.
	switch err = fn(bounded); {
	case err == nil && seen.broken == nil && seen.status == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%v: %w", m, ctx.Err())
	case bounded.Err() != nil && seen.status == nil:
		return fmt.Errorf("%v: no answer within %v: %w", m, timeout, context.DeadlineExceeded)
	}
	return m.explain(ctx, err, seen)
}

// A witness is a transport that fills in the sighting of a request's context.
type witness struct{}

func (witness) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	seen, watched := req.Context().Value(sightingKey{}).(*sighting)
	if !watched {
		return resp, err
	}
	*seen = sighting{}
	lost := func(err error) { seen.broken = &url.Error{Op: req.Method, URL: req.URL.Host, Err: err} }
	if err != nil {
		lost(err)
		return nil, err
	}
	if errors.As(qos.CheckResponse(resp), &seen.status) {
		defer resp.Body.Close()
		seen.header = resp.Header
		seen.body, _ = io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough
		resp.Body = io.NopCloser(bytes.NewReader(seen.body))
		return resp, nil
	}
	resp.Body = watchedBody{http.MaxBytesReader(nil, resp.Body, maxAnswerBody), lost}
	return resp, nil
}

type watchedBody struct {
	io.ReadCloser
	lost func(error)
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		b.lost(err)
	}
	return n, err
}
