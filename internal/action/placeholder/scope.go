package placeholder

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A Scope gives placeholders their values.
type Scope struct {
	State goap.State
	Items goap.Items
	Call  Call
	// OnEnv is told of each value that is taken from the environment, which may be a secret.
	OnEnv func(placeholder, value string)
	// Whole lets a list or a mapping stand in text, as JSON.
	Whole bool
}

// Call has the values of ${call.FIELD}.
type Call struct {
	RunID, Action, IdempotencyKey, Undoes string
	Attempt                               int
}

func callField(c Call, name string) (string, bool) {
	value, known := map[string]string{
		"run_id": c.RunID, "action": c.Action, "attempt": strconv.Itoa(c.Attempt),
		"idempotency_key": c.IdempotencyKey, "undoes": c.Undoes,
	}[name]
	return value, known
}

func (s *Scope) value(p piece) (any, error) {
	switch p.source {
	case fromState:
		if value := s.InState(p.text); value != nil {
			return value, nil
		}
		return nil, fmt.Errorf("%v: the state has no such key", p)
	case fromItem:
		if value := InState(ItemValues(s.Items, s.State), p.text); value != nil {
			return value, nil
		}
		return nil, fmt.Errorf("%v: the item has no such field", p)
	case fromEnv:
		value := strings.TrimRight(os.Getenv(p.text), "\r\n")
		if value == "" {
			return nil, fmt.Errorf("%v: the environment variable is not set", p)
		}
		s.OnEnv(p.String(), value)
		return value, nil
	case fromCall:
		value, _ := callField(s.Call, p.text)
		return value, nil
	}
	return p.text, nil
}

// InState returns what a key or a path of the action leads to, or nil. Its variables stand for their items.
func (s *Scope) InState(name string) any {
	if value := InState(s.State, s.Items.Key(name)); value != nil || s.Items == nil {
		return value
	}
	if value := InState(s.State, name); value != nil {
		return value
	}
	return InState(ItemValues(s.Items, s.State), name)
}

// text returns the value of one piece, which must be a scalar.
func (s *Scope) text(p piece) (string, error) {
	value, err := s.value(p)
	if err != nil {
		return "", err
	}
	text, ok := valuetext.Scalar(value)
	if !ok && s.Whole {
		return valuetext.JSON(value)
	}
	if !ok {
		return "", fmt.Errorf("%v is not a single value", p)
	}
	return text, nil
}

// Fill returns t with its values in place, unescaped.
func (s *Scope) Fill(t Template) (string, error) {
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
