package domain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/httpcall"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/qos"
)

const (
	// shortestSecret keeps a value such as a port or an API version from being masked wherever its digits occur.
	shortestSecret = 4
	// shortestLine does the same for the lines of a secret that has several, such as a key or a file of credentials.
	shortestLine = 16
)

// A secret is a value from the environment, and the placeholder that stands for it in messages.
type secret struct{ value, name string }

type secrets []secret

// forms returns the secrets in each of the spellings in which a server or a program is likely to echo them, the
// longest first.
func (s secrets) forms() secrets {
	var forms secrets
	for _, whole := range s {
		if len(whole.value) < shortestSecret {
			continue
		}
		quoted, _ := placeholder.JSONText(whole.value) // a string always encodes
		quoted = quoted[1 : len(quoted)-1]
		forHTML, _ := json.Marshal(whole.value)
		texts := []string{
			whole.value, quoted, strings.ReplaceAll(quoted, "/", `\/`), string(forHTML[1 : len(forHTML)-1]),
			url.QueryEscape(whole.value), placeholder.Escape(whole.value),
		}
		for line := range strings.Lines(whole.value) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine {
				texts = append(texts, line)
			}
		}
		slices.Sort(texts)
		for _, text := range slices.Compact(texts) {
			forms = append(forms, secret{text, whole.name})
		}
	}
	slices.SortStableFunc(forms, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	return forms
}

// replacer leaves a placeholder alone, so that text can be masked twice even where a secret is part of its own name.
func (s secrets) replacer() *strings.Replacer {
	var pairs []string
	for _, form := range s.forms() {
		pairs = append(pairs, form.value, form.name)
	}
	for _, secret := range s {
		pairs = append(pairs, secret.name, secret.name)
	}
	return strings.NewReplacer(pairs...)
}

// mask replaces the secrets in text.
func (s secrets) mask(text string) string { return s.replacer().Replace(text) }

// in reports whether text holds a secret.
func (s secrets) in(text string) bool { return s.mask(text) != text }

// maskError returns an error of the same class whose message holds no secret.
func (s secrets) maskError(err error) error {
	if err == nil || len(s) == 0 || !s.in(err.Error()) {
		return err
	}
	return qos.Classify(err).Mark(&maskedError{s.mask(err.Error()), err})
}

// A maskedError matches what its cause does. It does not unwrap, so that nothing that prints a chain shows the secret.
type maskedError struct {
	message string
	cause   error
}

func (e *maskedError) Error() string        { return e.message }
func (e *maskedError) Is(target error) bool { return errors.Is(e.cause, target) }
func (e *maskedError) As(target any) bool   { return errors.As(e.cause, target) }

// maskValue returns a copy of a value with the secrets replaced at any depth, and reports whether there were any. The copy
// is plain data, in which a number that held a secret is text.
func maskValue(hidden *strings.Replacer, value any) (_ any, found bool) {
	switch v := value.(type) {
	case nil, bool:
		return v, false
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			masked, here := maskValue(hidden, item)
			items[i], found = masked, found || here
		}
		return items, found
	case map[string]any:
		fields := make(map[string]any, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			masked, here := maskValue(hidden, v[name])
			fields[hidden.Replace(name)], found = masked, found || here || hidden.Replace(name) != name
		}
		return fields, found
	case []byte: // JSON would turn a secret into base64
		masked := hidden.Replace(string(v))
		return []byte(masked), masked != string(v)
	}
	if text, ok := placeholder.ScalarText(value); ok {
		if masked := hidden.Replace(text); masked != text {
			return masked, true
		}
		return value, false
	}
	text, err := placeholder.JSONText(value)
	if err != nil {
		return value, false // nor can it be stored
	}
	data, _ := httpcall.DecodeBody([]byte(text))
	return maskValue(hidden, data)
}

// secretNames are the environment variables that a file names as secret.
type secretNames []string

// values returns those that are set now.
func (names secretNames) values() secrets {
	var values secrets
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			values = append(values, secret{value, "${env." + name + "}"})
		}
	}
	return values
}

// guard masks the secrets in all that the functions of an action return.
func (names secretNames) guard(spec *goap.ActionSpec) {
	if len(names) == 0 {
		return
	}
	intercept(spec, func(ctx context.Context, s goap.State, call stateFunc) (goap.State, error) {
		given := s.Clone()
		output, err := call(ctx, s)
		hidden := names.values()
		return hidden.maskOutput(given, output), hidden.maskError(err)
	})
}

// maskOutput passes the values that were given, which are stored already: masked, they would count as changes.
func (s secrets) maskOutput(given, output goap.State) goap.State {
	if output == nil {
		return nil
	}
	hidden, masked := s.replacer(), make(goap.State, len(output))
	for key, value := range output {
		if old, had := given[key]; !had || !reflect.DeepEqual(old, value) {
			key = hidden.Replace(key)
			if clean, found := maskValue(hidden, value); found {
				value = clean
			}
		}
		masked[key] = value
	}
	return masked
}
