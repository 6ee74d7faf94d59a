package domain

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/httpcall"
	"github.com/goapher/goapher/internal/action/placeholder"
)

// A request is an HTTP request as a file describes it, and what to make of its response.
type request struct {
	httpcall.Request
	httpcall.Reading
	onStatus outcomes
}

func httpOperation() shape[operation] {
	type r = request
	methods := map[string]string{}
	for _, m := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
		methods[m] = m
	}
	table := newTable(slices.Concat([]key[r]{
		field("method", "Default: POST with a body, GET without.", choice(methods), func(r *r, m string) { r.Method = m }),
		required(field("url", "Placeholders: ${state.KEY}, ${env.NAME}, ${call.FIELD}.",
			convert(templated(), placeholder.CheckURL), func(r *r, t placeholder.Template) { r.URL = t })),
		field("headers", "Take secrets from ${env.NAME}.", convert(mapOf(templated()), httpcall.CheckHeaderNames),
			func(r *r, h map[string]placeholder.Template) { r.Headers = h }),
		field("json", "A JSON body. A string that is one placeholder keeps the type of its value.",
			jsonBody(), func(r *r, j placeholder.JSON) { r.JSON = j }),
		field("form", "A URL-encoded body.", mapOf(templated()), func(r *r, f map[string]placeholder.Template) { r.Form = f }),
		field("body", "A plain text body.", templated(), func(r *r, t placeholder.Template) { r.Body = t }),
		field("on_status", "What statuses of the response mean.", statusOutcomes(), func(r *r, o outcomes) { r.onStatus = o }),
	}, within(func(r *r) *httpcall.Reading { return &r.Reading }, readingKeys()...))...).either("json", "form", "body")

	return defined("http", convert(table.shape(), func(r request) (operation, error) {
		if r.JSON != nil || r.Form != nil || r.Body != nil {
			r.Method = cmp.Or(r.Method, http.MethodPost)
		}
		r.Method = cmp.Or(r.Method, http.MethodGet)
		return &r, nil
	}))
}

func readingKeys() []key[httpcall.Reading] {
	return []key[httpcall.Reading]{
		field("save", `State keys to set, each from a path in the JSON response such as items.0.id; "." is the whole body.`,
			mapOf(text()), func(r *httpcall.Reading, paths map[string]string) { r.Save = paths }),
		field("expect", "Conditions on paths in the JSON response.",
			conditions(), func(r *httpcall.Reading, c goap.Conditions) { r.Expect = c }),
	}
}
