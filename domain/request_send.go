package domain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/qos"
)

const (
	maxRedirects = 10
	// A failure quotes the start of the response. More is read than is shown, so that a secret is masked before it is cut.
	excerptRead, excerptShown = 32 << 10, 300
)

func (r *request) perform(ctx context.Context, in setting, s goap.State) (goap.State, error) {
	follow := &redirects{resend: !in.unsafe, named: r.onStatus}
	output, err := r.send(ctx, in, s, follow.check)
	if _, unexpected := errors.AsType[*refusal](err); unexpected || err != nil && follow.seen {
		// The server has taken the request, so nothing that came later can show that nothing happened.
		return nil, qos.Unknown(err)
	}
	return output, err
}

// ask follows no redirect: a login page that answers 200 is not a yes.
func (r *request) ask(ctx context.Context, in setting, s goap.State) (goap.State, error) {
	output, err := r.send(ctx, in, s, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse })
	if named, ok := errors.AsType[*namedStatusError](err); ok {
		return nil, named.outcome.answer(err)
	}
	if status, ok := errors.AsType[*qos.HTTPError](err); ok {
		switch status.StatusCode {
		case http.StatusNotFound, http.StatusGone:
			return nil, &refusal{reason: err, definite: true}
		case http.StatusConflict, http.StatusPreconditionFailed, http.StatusUnprocessableEntity:
			return nil, &refusal{reason: err}
		}
	}
	return output, err
}

// send makes the request once. Its errors are classified, and free of secrets.
func (r *request) send(ctx context.Context, in setting, s goap.State, redirect func(*http.Request, []*http.Request) error) (goap.State, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	values := &scope{state: s, call: graph.CallFrom(ctx), secrets: in.secrets.values()}
	req, err := r.build(ctx, values)
	if err != nil {
		return nil, actionspec.NeverBegan(fmt.Errorf("%v: %w", r, err))
	}

	client := http.Client{Transport: singleUseTransport(), CheckRedirect: redirect}
	resp, err := client.Do(req)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // without the URL
		}
		flat := errors.New(values.secrets.mask(err.Error()))
		switch {
		case !connected.Load() && ctx.Err() != nil:
			return nil, qos.NotApplied(fmt.Errorf("%v: no connection", r))
		case !connected.Load():
			return nil, qos.NotApplied(fmt.Errorf("%v: no connection: %w", r, flat))
		case ctx.Err() != nil:
			flat = interruption(ctx)
		}
		return nil, qos.Unknown(fmt.Errorf("%v: %w", r, flat))
	}
	defer resp.Body.Close()

	if _, named := r.onStatus[resp.StatusCode]; !named && in.undo && alreadyDeleted(resp) {
		return nil, nil
	}
	if err := r.checkStatus(resp); err != nil {
		return nil, fmt.Errorf("%v: %w%s", r, err, excerpt(resp, values.secrets))
	}
	output, err := r.read(resp.Body, values.secrets)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("its body could not be read: %w", interruption(ctx))
	}
	if err != nil {
		return nil, qos.Unknown(fmt.Errorf("%v: HTTP %d, but %w", r, resp.StatusCode, err))
	}
	return output, nil
}

func alreadyDeleted(resp *http.Response) bool {
	return resp.Request.Method == http.MethodDelete && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone)
}

// checkStatus returns the failure that a response's status stands for, or nil.
func (r *request) checkStatus(resp *http.Response) error {
	usual := qos.CheckResponse(resp)
	switch o, named := r.onStatus[resp.StatusCode]; {
	case !named:
		return usual
	case o == succeeded:
		return nil
	default:
		class := o.failure()
		class.RetryAfter = qos.Classify(usual).RetryAfter
		return class.Mark(&namedStatusError{resp.StatusCode, o})
	}
}

// A namedStatusError is a status that on_status names. It is no [qos.HTTPError], which would have a class of its own.
type namedStatusError struct {
	status  int
	outcome outcome
}

func (e *namedStatusError) Error() string { return (&qos.HTTPError{StatusCode: e.status}).Error() }

// singleUseTransport never sends a request twice. net/http replays one that has an Idempotency-Key, or is a GET, when a
// reused connection breaks, and its HTTP/2 client replays any request after certain stream errors.
func singleUseTransport() *http.Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, Protocols: &protocols, DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20,
	}
}

func excerpt(resp *http.Response, hidden secrets) string {
	if to, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		to.User, to.RawQuery = nil, ""
		return ": not following the redirect to " + shortened(hidden.mask(to.String()), excerptShown)
	}
	start, _ := io.ReadAll(io.LimitReader(resp.Body, excerptRead)) // the status is the failure; the body only adds to it
	words := strings.Fields(hidden.mask(strings.ToValidUTF8(string(start), "")))
	if len(words) == 0 {
		return ""
	}
	return ": " + shortened(strings.Join(words, " "), excerptShown)
}

// redirects decides which redirects of one request are followed.
type redirects struct {
	resend bool     // the request may be sent again, to its new address
	named  outcomes // a redirect that on_status names is an answer, and is not followed
	seen   bool
}

func (r *redirects) check(next *http.Request, via []*http.Request) error {
	if _, named := r.named[next.Response.StatusCode]; named {
		return http.ErrUseLastResponse
	}
	r.seen = true
	first, last := via[0], via[len(via)-1]
	onlyFetches := fetches(next.Method) && next.ContentLength == 0
	sameServer := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	switch {
	case len(via) > maxRedirects, last.URL.Scheme == "https" && next.URL.Scheme != "https", !sameServer && !onlyFetches:
		return http.ErrUseLastResponse
	case next.Response.StatusCode == http.StatusSeeOther:
		r.resend = true // the request is done, and what follows only fetches its result
	case !r.resend, next.Method != last.Method: // net/http turns a POST into a GET, whose 200 would pass for success
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	if !sameServer {
		next.Header = http.Header{"User-Agent": first.Header["User-Agent"]} // any of the others may hold a secret
	}
	return nil
}
