package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/internal/action/httprecord"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

const maxTools = 10_000

// list returns the server's tools, from all its pages, with their pairs.
func (l *link) list(ctx context.Context) ([]*tool, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s, err := l.session(ctx)
	if err != nil {
		return nil, err
	}
	stop := s.annotations.listen()
	listed, err := s.pages(ctx)
	raw := stop()
	if err != nil {
		return nil, fmt.Errorf("the tools of %s: %s", l.server.name(), redact.URLs(err.Error()))
	}

	var all []*tool
	byName := map[string]*tool{}
	for _, described := range listed {
		if byName[described.Name] == nil { // a list that changes between pages may repeat one
			byName[described.Name] = newTool(l, described, raw[described.Name])
			all = append(all, byName[described.Name])
		}
	}
	for _, t := range all {
		partner := byName[t.partner]
		if partner == nil || t.role == reads {
			continue
		}
		if t.role == undoes {
			partner.undo = cmp.Or(partner.undo, t)
		} else {
			t.undo = partner
		}
	}
	return all, nil
}

func (s *session) pages(ctx context.Context) ([]*mcp.Tool, error) {
	var listed []*mcp.Tool
	for cursor, asked := "", map[string]bool{}; ; {
		recorder := httprecord.Recorder{KeepBodies: true}
		page, err := s.ListTools(recorder.Context(ctx), &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		s.annotations.recordBody(recorder.Record().Bodies)
		listed, asked[cursor], cursor = append(listed, page.Tools...), true, page.NextCursor
		switch {
		case len(listed) > maxTools || len(asked) > maxTools:
			return nil, fmt.Errorf("there are more than %d tools or pages", maxTools)
		case cursor == "":
			return listed, nil
		case asked[cursor]:
			return nil, errors.New("a page's cursor repeats an earlier one")
		}
	}
}

// A role is what x-action-type says of a tool.
type role int

const (
	changes role = iota // its pair undoes it
	reads               // it has nothing to undo
	undoes              // it undoes its pair
)

func newTool(l *link, described *mcp.Tool, annotations map[string]any) *tool {
	extension := func(key string) string {
		annotated, _ := annotations[key].(string)
		inMeta, _ := described.Meta[key].(string)
		return strings.TrimSpace(cmp.Or(annotated, inMeta))
	}
	t := &tool{link: l, name: described.Name, remote: described.Name, description: described.Description, qos: qos.FireOnce}
	t.partner = extension("x-compensation-pair")
	switch kind := strings.ToLower(extension("x-action-type")); {
	case slices.Contains([]string{"read", "query"}, kind), described.Annotations != nil && described.Annotations.ReadOnlyHint:
		t.role = reads
	case strings.HasPrefix(kind, "compensat"), kind == "undo", kind == "rollback":
		t.role = undoes
	}
	if t.role == reads || described.Annotations != nil && described.Annotations.IdempotentHint {
		t.qos = qos.Retry
	}

	t.schema = json.RawMessage(`{"type":"object"}`)
	if described.InputSchema != nil {
		t.schema, _ = json.Marshal(described.InputSchema) // it was decoded from JSON
	}
	_ = json.Unmarshal(t.schema, &t.parameters) // a schema of another form names none
	return t
}
