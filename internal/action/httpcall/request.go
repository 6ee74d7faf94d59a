package httpcall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/action/tracing"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A Request has placeholders in its parts. It has at most one of JSON, Form and Body.
type Request struct {
	Method  string
	URL     placeholder.Template
	Headers map[string]placeholder.Template
	JSON    placeholder.JSON
	Form    map[string]placeholder.Template
	Body    placeholder.Template
}

// ReadOnly reports a method that changes nothing.
func ReadOnly(method string) bool { return method == http.MethodGet || method == http.MethodHead }

// CheckHeaderNames refuses a name that HTTP does not allow, or that is given twice.
func CheckHeaderNames(headers map[string]placeholder.Template) (map[string]placeholder.Template, error) {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool {
			return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
		}) {
			return nil, fmt.Errorf("%q is not the name of a header", name)
		}
		if seen[strings.ToLower(name)] {
			return nil, fmt.Errorf("the header %q is given twice", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return headers, nil
}

// String names the request in messages, by its template and without any password.
func (r *Request) String() string {
	address := r.URL.String()
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
	}
	return r.Method + " " + address
}

// build fills in the placeholders.
func (r *Request) build(ctx context.Context, s *placeholder.Scope) (*http.Request, error) {
	address, err := s.FillURL(r.URL)
	if err != nil {
		return nil, err
	}
	body, contentType, err := r.content(s)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, address, strings.NewReader(body))
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("with its placeholders filled in, this is not an http or https URL")
	}
	req.Header.Set("User-Agent", "goapher")
	if key := s.Call.IdempotencyKey; key != "" {
		req.Header.Set("Idempotency-Key", printable.Line(key))
	}
	if parent := tracing.Parent(ctx); parent != "" {
		req.Header.Set(tracing.Header, parent)
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	for name, t := range r.Headers {
		value, err := s.Fill(t)
		if err != nil {
			return nil, err
		}
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7F }) {
			return nil, fmt.Errorf("the value of the header %s holds a control character", name)
		}
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	return req, nil
}

func (r *Request) content(s *placeholder.Scope) (body, contentType string, err error) {
	switch {
	case r.JSON != nil:
		value, err := r.JSON(s)
		if err != nil {
			return "", "", err
		}
		body, err = valuetext.JSON(value)
		return body, "application/json", err
	case r.Form != nil:
		form := url.Values{}
		for name, t := range r.Form {
			value, err := s.Fill(t)
			if err != nil {
				return "", "", err
			}
			form.Set(name, value)
		}
		return form.Encode(), "application/x-www-form-urlencoded", nil
	case r.Body != nil:
		body, err = s.Fill(r.Body)
		return body, "text/plain; charset=utf-8", err
	}
	return "", "", nil
}
