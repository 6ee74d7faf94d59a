package view

import (
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/redact"
)

// Masked returns a copy of a state without the text, at any depth, under names that suggest a secret.
func Masked(state goap.State) goap.State {
	shown := make(goap.State, len(state))
	for key, value := range state {
		shown[key] = redact.Field(key, value)
	}
	return shown
}
