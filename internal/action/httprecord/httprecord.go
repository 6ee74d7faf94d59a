// Package httprecord records the HTTP requests that a client library makes for one call. Such libraries reduce an error to
// its text; the record says whether the call may have happened, and how long to wait.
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

// A Record is the first thing that went wrong with a call's requests, if anything did.
type Record struct {
	// ConnErr is the error of a connection, for qos.Classify.
	ConnErr error
	// Status, Header and Body are those of a response that was no success.
	Status *qos.HTTPError
	Header http.Header
	Body   []byte
	// Served says that a request of the call was answered with success before that.
	Served bool
	// Bodies is all that was read of successful responses, where it was asked for.
	Bodies []byte
}

// Failed reports whether anything went wrong.
func (rec Record) Failed() bool { return rec.ConnErr != nil || rec.Status != nil }

// A Recorder fills in a [Record]. It is safe for concurrent use.
type Recorder struct {
	// KeepBodies asks for [Record.Bodies]. Set it before the call.
	KeepBodies bool

	mu     sync.Mutex
	record Record
}

type recorderKey struct{}

// Context returns a context whose requests r records, provided that they are made with [Client].
func (r *Recorder) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, recorderKey{}, r)
}

// Record returns the record so far.
func (r *Recorder) Record() Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record
}

func (r *Recorder) update(change func(*Record)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.record.Failed() {
		change(&r.record)
	}
}

// Client returns a client that reports to the recorder of each request's context. It follows only a redirect that keeps
// the method and the origin, since Go would carry a key in a header such as x-api-key anywhere.
func Client() *http.Client {
	return &http.Client{Transport: transport{}, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first, keepsMethod := via[0].URL, []int{http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
		if !slices.Contains(keepsMethod, next.Response.StatusCode) || len(via) > maxRedirects ||
			next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			return http.ErrUseLastResponse
		}
		if r, recording := next.Context().Value(recorderKey{}).(*Recorder); recording {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.record.Status = nil
		}
		return nil
	}}
}

type transport struct{}

func (transport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	r, recording := req.Context().Value(recorderKey{}).(*Recorder)
	if !recording {
		return resp, err
	}
	if err != nil {
		r.recordConnErr(req, err)
		return nil, err
	}
	if status, failed := errors.AsType[*qos.HTTPError](qos.CheckResponse(resp)); failed {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status says enough
		_ = resp.Body.Close()
		resp.Body = io.NopCloser(bytes.NewReader(text))
		r.update(func(rec *Record) { rec.Status, rec.Header, rec.Body = status, resp.Header, text })
		return resp, nil
	}
	r.update(func(rec *Record) { rec.Served = true })
	resp.Body = recordedBody{http.MaxBytesReader(nil, resp.Body, maxBody), r, req}
	return resp, nil
}

// recordConnErr names only the host, since the rest of a URL may hold a secret.
func (r *Recorder) recordConnErr(req *http.Request, err error) {
	r.update(func(rec *Record) { rec.ConnErr = &url.Error{Op: req.Method, URL: req.URL.Host, Err: err} })
}

type recordedBody struct {
	io.ReadCloser
	recorder *Recorder
	req      *http.Request
}

func (b recordedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.recorder.KeepBodies {
		b.recorder.update(func(rec *Record) { rec.Bodies = append(rec.Bodies, p[:n]...) })
	}
	if err != nil && err != io.EOF {
		b.recorder.recordConnErr(b.req, err)
	}
	return n, err
}
