package langchain

import (
	"context"
	"encoding/json"
	"strings"
	"text/template"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A renderer makes the text of a prompt, or of a tool's input.
type renderer func(context.Context, goap.State) (string, error)

func parseTemplate(text string) (renderer, error) {
	t, err := template.New("prompt").Option("missingkey=error").Funcs(template.FuncMap{"json": jsonText}).Parse(text)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, state goap.State) (string, error) {
		data := asStored(state)
		for variable, item := range graph.ItemsFrom(ctx) {
			data[variable] = viewOf(variable, item, state)
		}
		var b strings.Builder
		err := t.Execute(&b, data)
		return b.String(), err
	}, nil
}

// An itemView is an item as a text/template sees it: a mapping of its fields and its keys, which prints as its id.
type itemView map[string]any

func viewOf(variable string, item goap.Item, state goap.State) itemView {
	view := itemView{}
	for key, value := range asStored(placeholder.ItemValues(goap.Items{variable: item}, state)) {
		if field, found := strings.CutPrefix(key, variable+"."); found {
			view[field] = value
		}
	}
	return view
}

func (v itemView) String() string {
	id, _ := valuetext.Scalar(v["id"])
	return id
}

// asStored returns the state as a store would give it back. What JSON cannot hold stays as it is.
func asStored(state goap.State) goap.State {
	stored := state.Clone()
	for key, value := range state {
		var decoded goap.State
		if text, err := json.Marshal(goap.State{key: value}); err == nil && json.Unmarshal(text, &decoded) == nil {
			stored[key] = decoded[key]
		}
	}
	return stored
}
