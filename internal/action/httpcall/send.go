package httpcall

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"

	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/qos"
)

// Send fills in the placeholders and makes the request once. Its errors are classified. The caller closes the body.
func (r *Request) Send(ctx context.Context, values *placeholder.Scope, redirects *Redirects, mask func(string) string) (*http.Response, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := r.build(ctx, values)
	if err != nil {
		return nil, actionspec.NeverBegan(fmt.Errorf("%v: %w", r, err))
	}

	client := http.Client{Transport: singleUseTransport(), CheckRedirect: redirects.check}
	resp, err := client.Do(req)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // without the URL
		}
		flat := errors.New(mask(err.Error()))
		switch {
		case !connected.Load() && ctx.Err() != nil:
			return nil, qos.NotApplied(fmt.Errorf("%v: no connection", r))
		case !connected.Load():
			return nil, qos.NotApplied(fmt.Errorf("%v: no connection: %w", r, flat))
		case ctx.Err() != nil:
			flat = actionspec.Interruption(ctx)
		}
		return nil, qos.Unknown(fmt.Errorf("%v: %w", r, flat))
	}
	return resp, nil
}

// singleUseTransport never sends a request twice. net/http replays one that has an Idempotency-Key, or is a GET, when a
// reused connection breaks, and its HTTP/2 client replays any request after certain stream errors.
func singleUseTransport() *http.Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, Protocols: &protocols, DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20,
	}
}
