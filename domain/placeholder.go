package domain

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/document"
)

// A template is text with placeholders: ${state.KEY}, ${env.NAME} and ${call.FIELD}. $${ is a plain ${.
type template []piece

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
)

func templated() shape[template] {
	parsed := convert(text(), parseTemplate)
	return shape[template]{schema: parsed.schema, read: func(d *decoder, n *document.Node) template {
		t := parsed.read(d, n)
		for _, p := range t {
			if p.source == fromState {
				d.usage.placeholders = append(d.usage.placeholders, p.text)
			}
		}
		return t
	}}
}

func parseTemplate(text string) (template, error) {
	var t template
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
	if name == "" || !slices.Contains([]source{fromState, fromEnv, fromCall}, p.source) {
		return p, fmt.Errorf("unknown placeholder ${%s}: write ${state.KEY}, ${env.NAME} or ${call.FIELD}", inside)
	}
	if _, known := callField(graph.Call{}, name); p.source == fromCall && !known {
		return p, fmt.Errorf("unknown placeholder %v: a call has run_id, action, attempt, idempotency_key and undoes", p)
	}
	return p, nil
}

func callField(c graph.Call, name string) (string, bool) {
	value, known := map[string]string{
		"run_id": c.RunID, "action": c.Action, "attempt": strconv.Itoa(c.Attempt),
		"idempotency_key": c.IdempotencyKey, "undoes": c.Undoes,
	}[name]
	return value, known
}

func (p piece) String() string {
	if p.source == plain {
		return p.text
	}
	return "${" + string(p.source) + "." + p.text + "}"
}

// String returns the template as it was written, which shows no secret.
func (t template) String() string {
	var b strings.Builder
	for _, p := range t {
		b.WriteString(p.String())
	}
	return b.String()
}

// A scope gives placeholders their values, and remembers those that came from the environment as secrets.
type scope struct {
	state   goap.State
	call    graph.Call
	secrets secrets
	// whole lets a list or a mapping stand in text, as JSON.
	whole bool
}

func (s *scope) value(p piece) (any, error) {
	switch p.source {
	case fromState:
		if value := inState(s.state, p.text); value != nil {
			return value, nil
		}
		return nil, fmt.Errorf("%v: the state has no such key", p)
	case fromEnv:
		value := strings.TrimRight(os.Getenv(p.text), "\r\n")
		if value == "" {
			return nil, fmt.Errorf("%v: the environment variable is not set", p)
		}
		s.secrets = append(s.secrets, secret{value: value, name: p.String()})
		return value, nil
	case fromCall:
		value, _ := callField(s.call, p.text)
		return value, nil
	}
	return p.text, nil
}

// inState returns the value of a key, or else of a path into one, such as "booking.seats.0". The longest key wins.
func inState(state goap.State, name string) any {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		if value := state[name[:end]]; value != nil {
			return at(value, name[end:])
		}
	}
	return nil
}

// text returns the value of one piece, which must be a scalar.
func (s *scope) text(p piece) (string, error) {
	value, err := s.value(p)
	if err != nil {
		return "", err
	}
	text, ok := scalarText(value)
	if !ok && s.whole {
		return jsonText(value)
	}
	if !ok {
		return "", fmt.Errorf("%v is not a single value", p)
	}
	return text, nil
}

// fill returns t with its values in place, unescaped.
func (s *scope) fill(t template) (string, error) {
	var b strings.Builder
	for _, p := range t {
		text, err := s.text(p)
		if err != nil {
			return "", err
		}
		b.WriteString(text)
	}
	return b.String(), nil
}
