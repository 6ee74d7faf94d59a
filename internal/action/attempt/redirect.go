package attempt

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

// AnsweredError marks the error of a request that may have been following a redirect, so that its failure to connect
// proves nothing. Unlike [UnknownError], it leaves an error that classes itself alone.
type AnsweredError struct{ error }

func (e *AnsweredError) Unwrap() error { return e.error }

// A requestTrace watches the requests that net/http makes with an attempt's context. No hook reports a redirect, or
// a response's status. But a redirect needs an earlier response, and net/http adds a Referer when it follows one.
type requestTrace struct {
	hooks httptrace.ClientTrace

	// A write is a request with a body, or in HTTP/2 with any method but GET and HEAD.
	sentWrite, answeredWrite, answered atomic.Bool
	ownReferer, redirectedWrite        atomic.Bool
}

// A tracedContext makes its trace only when net/http asks for it, since most calls make no request.
type tracedContext struct {
	context.Context
	trace atomic.Pointer[requestTrace]
}

// traceKeys has a value for the key that package httptrace uses, which it does not export, and for no other.
var traceKeys = httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{})

func (c *tracedContext) Value(key any) any {
	if traceKeys.Value(key) == nil {
		return c.Context.Value(key)
	}
	if c.trace.Load() == nil {
		t := &requestTrace{}
		t.hooks.WroteHeaderField, t.hooks.GotFirstResponseByte = t.wroteHeader, t.gotResponse
		httptrace.WithClientTrace(c.Context, &t.hooks) // which adds to the hooks those that the context has already
		c.trace.CompareAndSwap(nil, t)
	}
	return &c.trace.Load().hooks
}

func (t *requestTrace) wroteHeader(name string, values []string) {
	switch {
	case strings.EqualFold(name, "Content-Length"), strings.EqualFold(name, "Transfer-Encoding"),
		name == ":method" && !slices.Contains(values, http.MethodGet) && !slices.Contains(values, http.MethodHead):
		t.sentWrite.Store(true)
	case !strings.EqualFold(name, "Referer"):
	case !t.answeredWrite.Load():
		t.ownReferer.Store(t.sentWrite.Load())
	case !t.ownReferer.Load():
		t.redirectedWrite.Store(true)
	}
}

func (t *requestTrace) gotResponse() {
	t.answered.Store(true)
	if t.sentWrite.Load() {
		t.answeredWrite.Store(true)
	}
}

// annotate marks err if it came, or may have come, after a redirect.
func (t *requestTrace) annotate(err error) error {
	if t.redirectedWrite.Load() {
		return &UnknownError{err}
	}
	request, failed := errors.AsType[*url.Error](err)
	if !failed || !t.answered.Load() {
		return err
	}
	// Op is the method of the first request in a chain of redirects. If no write was answered, none was redirected.
	if slices.Contains([]string{"Post", "Put", "Patch"}, request.Op) && !t.answeredWrite.Load() {
		return err
	}
	return &AnsweredError{err}
}
