package placeholder

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Template is text with placeholders: ${state.KEY}, ${item.VARIABLE}, ${env.NAME} and ${call.FIELD}. $${ is a plain ${.
type Template []piece

// A piece is plain text if it has no source, and otherwise the name of a value in that source.
type piece struct {
	source source
	text   string
}

type source string

const (
	plain     source = ""
	fromState source = "state"
	fromEnv   source = "env"
	fromCall  source = "call"
	fromItem  source = "item"
)

// Parse reads a template, and refuses a placeholder that it does not know.
func Parse(text string) (Template, error) {
	var t Template
	for {
		before, after, found := strings.Cut(text, "${")
		if found && strings.HasSuffix(before, "$") {
			t, text = append(t, piece{text: before + "{"}), after
			continue
		}
		if before != "" {
			t = append(t, piece{text: before})
		}
		if !found {
			return t, nil
		}
		inside, rest, closed := strings.Cut(after, "}")
		if !closed {
			return nil, errors.New("a ${ is never closed; write $${ for a plain one")
		}
		p, err := parsePlaceholder(inside)
		if err != nil {
			return nil, err
		}
		t, text = append(t, p), rest
	}
}

func parsePlaceholder(inside string) (piece, error) {
	from, name, _ := strings.Cut(strings.TrimSpace(inside), ".")
	p := piece{source: source(from), text: name}
	if name == "" || !slices.Contains([]source{fromState, fromEnv, fromCall, fromItem}, p.source) {
		return p, fmt.Errorf("unknown placeholder ${%s}: write ${state.KEY}, ${item.VARIABLE}, ${env.NAME} or ${call.FIELD}", inside)
	}
	if _, known := callField(Call{}, name); p.source == fromCall && !known {
		return p, fmt.Errorf("unknown placeholder %v: a call has run_id, action, attempt, idempotency_key and undoes", p)
	}
	return p, nil
}

func (p piece) String() string {
	if p.source == plain {
		return p.text
	}
	return "${" + string(p.source) + "." + p.text + "}"
}

// String returns the template as it was written, which shows no secret.
func (t Template) String() string {
	var b strings.Builder
	for _, p := range t {
		b.WriteString(p.String())
	}
	return b.String()
}

// StatePaths returns what follows "state." in each placeholder that has it.
func (t Template) StatePaths() []string {
	var paths []string
	for _, p := range t {
		if p.source == fromState {
			paths = append(paths, p.text)
		}
	}
	return paths
}

// OnlyState reports whether all its placeholders are for the state.
func (t Template) OnlyState() bool {
	return !slices.ContainsFunc(t, func(p piece) bool { return p.source != plain && p.source != fromState })
}

// Variables returns the variable of each placeholder for an item.
func (t Template) Variables() []string {
	var names []string
	for _, p := range t {
		if p.source == fromItem {
			name, _, _ := strings.Cut(p.text, ".")
			names = append(names, name)
		}
	}
	return names
}
