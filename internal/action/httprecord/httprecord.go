// Package httprecord sees the HTTP requests that a client library makes for one call. Such libraries reduce an error to
// its text; what the witness saw says whether the call may have happened, and how long to wait.
package httprecord

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/goapher/goapher/qos"
)

const (
	maxErrorBody = 64 << 10
	maxBody      = 256 << 20 // room for a batch of embeddings
	maxRedirects = 5
)

// A Sighting is the first thing that went wrong with a call's requests, if anything did.
type Sighting struct {
	// Broken is the error of a connection, for qos.Classify.
	Broken error
	// Status, Header and Body are those of a response that was no success.
	Status *qos.HTTPError
	Header http.Header
	Body   []byte
	// Served says that a request of the call was answered with success before that.
	Served bool
	// Read is all that was read of successful responses, where it was asked for.
	Read []byte
}

// Failed reports whether anything went wrong.
func (s Sighting) Failed() bool { return s.Broken != nil || s.Status != nil }

// A Watch collects a sighting. It is safe for concurrent use.
type Watch struct {
	// Keep asks for [Sighting.Read]. Set it before the call.
	Keep bool

	mu   sync.Mutex
	seen Sighting
}

type watchKey struct{}

// Over returns a context whose requests w sees, provided that they are made with [Client].
func (w *Watch) Over(ctx context.Context) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// Seen returns the sighting so far.
func (w *Watch) Seen() Sighting {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen
}

func (w *Watch) note(change func(*Sighting)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.seen.Failed() {
		change(&w.seen)
	}
}

// Client returns a client that reports to the watch of each request's context. It follows only a redirect that keeps
// the method and the origin, since Go would carry a key in a header such as x-api-key anywhere.
func Client() *http.Client {
	return &http.Client{Transport: transport{}, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first, keepsMethod := via[0].URL, []int{http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
		if !slices.Contains(keepsMethod, next.Response.StatusCode) || len(via) > maxRedirects ||
			next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			return http.ErrUseLastResponse
		}
		if w, watched := next.Context().Value(watchKey{}).(*Watch); watched {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.seen.Status = nil
		}
		return nil
	}}
}

type transport struct{}

func (transport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	w, watched := req.Context().Value(watchKey{}).(*Watch)
	if !watched {
		return resp, err
	}
	if err != nil {
		w.lost(req, err)
		return nil, err
	}
	if status, failed := errors.AsType[*qos.HTTPError](qos.CheckResponse(resp)); failed {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough
		_ = resp.Body.Close()
		resp.Body = io.NopCloser(bytes.NewReader(text))
		w.note(func(s *Sighting) { s.Status, s.Header, s.Body = status, resp.Header, text })
		return resp, nil
	}
	w.note(func(s *Sighting) { s.Served = true })
	resp.Body = body{http.MaxBytesReader(nil, resp.Body, maxBody), w, req}
	return resp, nil
}

// lost names only the host, since the rest of a URL may hold a secret.
func (w *Watch) lost(req *http.Request, err error) {
	w.note(func(s *Sighting) { s.Broken = &url.Error{Op: req.Method, URL: req.URL.Host, Err: err} })
}

type body struct {
	io.ReadCloser
	watch *Watch
	req   *http.Request
}

func (b body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.watch.Keep {
		b.watch.note(func(s *Sighting) { s.Read = append(s.Read, p[:n]...) })
	}
	if err != nil && err != io.EOF {
		b.watch.lost(b.req, err)
	}
	return n, err
}
