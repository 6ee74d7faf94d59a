package view

import (
	"bytes"
	"encoding/json"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/redact"
)

// Masked returns a copy of a state without the text, at any depth, under names that suggest a secret.
func Masked(state goap.State) goap.State {
	shown := make(goap.State, len(state))
	for key, value := range state {
		shown[key] = mask(key, value)
	}
	return shown
}

// mask reads value as JSON, which is how an answer shows it, so that it sees into a Go program's own types too.
func mask(key string, value any) any {
	encoded, err := json.Marshal(value)
	if err != nil {
		return value // no answer can show it
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var copied any
	if decoder.Decode(&copied) != nil {
		return redact.Mask // too deep to look into
	}
	return maskText(copied, redact.IsSecret(key))
}

// maskText changes a decoded value in place. All the text below a secret's name is secret.
func maskText(value any, secret bool) any {
	switch v := value.(type) {
	case string:
		if secret {
			return redact.Mask
		}
	case []any:
		for i, item := range v {
			v[i] = maskText(item, secret)
		}
	case map[string]any:
		for name, item := range v {
			v[name] = maskText(item, secret || redact.IsSecret(name))
		}
	}
	return value
}
