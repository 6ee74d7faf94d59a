package domain

import (
	"context"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/redact"
)

func templated() shape[placeholder.Template] {
	parsed := convert(text(), placeholder.Parse)
	return shape[placeholder.Template]{schema: parsed.schema, read: func(d *decoder, n *document.Node) placeholder.Template {
		t := parsed.read(d, n)
		d.usage.placeholders = append(d.usage.placeholders, t.StatePaths()...)
		for _, name := range t.Variables() {
			d.checkVariable(n, "${item."+name+"}", func(v goap.Variable) bool { return v.Name == name })
		}
		return t
	}}
}

func jsonBody() shape[placeholder.JSON] {
	return shape[placeholder.JSON]{read: readJSONTemplate, schema: data().schema}
}

func readJSONTemplate(d *decoder, n *document.Node) placeholder.JSON {
	switch n.Kind {
	case document.String:
		return placeholder.JSONString(templated().read(d, n))
	case document.List:
		return placeholder.JSONList(listOf(jsonBody()).read(d, n))
	case document.Map:
		return placeholder.JSONObject(mapOf(jsonBody()).read(d, n))
	}
	value := data().read(d, n)
	return func(*placeholder.Scope) (any, error) { return value, nil }
}

// newScope returns the values for the placeholders of a call. It adds to used what they take from the environment.
func newScope(ctx context.Context, state goap.State, used *[]redact.Secret) *placeholder.Scope {
	c := graph.CallFrom(ctx)
	return &placeholder.Scope{
		State: state,
		Items: graph.ItemsFrom(ctx),
		Call:  placeholder.Call{RunID: c.RunID, Action: c.Action, Attempt: c.Attempt, IdempotencyKey: c.IdempotencyKey, Undoes: c.Undoes},
		OnEnv: func(name, value string) { *used = append(*used, redact.Secret{Value: value, Placeholder: name}) },
	}
}
