package domain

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

	"github.com/goapher/goapher/internal/text/printable"
)

// A request is an HTTP request as a file describes it, and what to make of its response.
type request struct {
	method   string
	url      template
	headers  map[string]template
	json     jsonTemplate
	form     map[string]template
	body     template
	onStatus outcomes
	reading
}

func httpOperation() shape[operation] {
	type r = request
	methods := map[string]string{}
	for _, m := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
		methods[m] = m
	}
	table := newTable(slices.Concat([]key[r]{
		field("method", "Default: POST with a body, GET without.", choice(methods), func(r *r, m string) { r.method = m }),
		required(field("url", "Placeholders: ${state.KEY}, ${env.NAME}, ${call.FIELD}.",
			convert(templated(), checkURL), func(r *r, t template) { r.url = t })),
		field("headers", "Take secrets from ${env.NAME}.", convert(mapOf(templated()), checkHeaderNames),
			func(r *r, h map[string]template) { r.headers = h }),
		field("json", "A JSON body. A string that is one placeholder keeps the type of its value.",
			jsonBody(), func(r *r, j jsonTemplate) { r.json = j }),
		field("form", "A URL-encoded body.", mapOf(templated()), func(r *r, f map[string]template) { r.form = f }),
		field("body", "A plain text body.", templated(), func(r *r, t template) { r.body = t }),
		field("on_status", "What statuses of the response mean.", statusOutcomes(), func(r *r, o outcomes) { r.onStatus = o }),
	}, within(func(r *r) *reading { return &r.reading }, readingKeys()...))...).either("json", "form", "body")

	return defined("http", convert(table.shape(), func(r request) (operation, error) {
		if r.json != nil || r.form != nil || r.body != nil {
			r.method = cmp.Or(r.method, http.MethodPost)
		}
		r.method = cmp.Or(r.method, http.MethodGet)
		return &r, nil
	}))
}

// fetches reports a method that changes nothing.
func fetches(method string) bool { return method == http.MethodGet || method == http.MethodHead }

func checkHeaderNames(headers map[string]template) (map[string]template, error) {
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
func (r *request) String() string {
	address := r.url.String()
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
	}
	return r.method + " " + address
}

// build fills in the placeholders.
func (r *request) build(ctx context.Context, s *scope) (*http.Request, error) {
	address, err := s.fillURL(r.url)
	if err != nil {
		return nil, err
	}
	body, contentType, err := r.content(s)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.method, address, strings.NewReader(body))
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("with its placeholders filled in, this is not an http or https URL")
	}
	req.Header.Set("User-Agent", "goapher")
	if key := s.call.IdempotencyKey; key != "" {
		req.Header.Set("Idempotency-Key", printable.Line(key))
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	for name, t := range r.headers {
		value, err := s.fill(t)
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

func (r *request) content(s *scope) (body, contentType string, err error) {
	switch {
	case r.json != nil:
		value, err := r.json(s)
		if err != nil {
			return "", "", err
		}
		body, err = jsonText(value)
		return body, "application/json", err
	case r.form != nil:
		form := url.Values{}
		for name, t := range r.form {
			value, err := s.fill(t)
			if err != nil {
				return "", "", err
			}
			form.Set(name, value)
		}
		return form.Encode(), "application/x-www-form-urlencoded", nil
	case r.body != nil:
		body, err = s.fill(r.body)
		return body, "text/plain; charset=utf-8", err
	}
	return "", "", nil
}
