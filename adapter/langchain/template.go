package langchain

import (
	"context"
	"encoding/json"
	"strings"
	"text/template"

	"github.com/goapher/goapher/goap"
)

// A renderer makes the text of a prompt, or of a tool's input.
type renderer func(context.Context, goap.State) (string, error)

func parseTemplate(text string) (renderer, error) {
	t, err := template.New("prompt").Option("missingkey=error").Funcs(template.FuncMap{"json": jsonText}).Parse(text)
	if err != nil {
		return nil, err
	}
	return func(_ context.Context, state goap.State) (string, error) {
		var b strings.Builder
		err := t.Execute(&b, asStored(state))
		return b.String(), err
	}, nil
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
