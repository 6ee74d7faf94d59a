package domain

import (
	"context"
	"sync"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A Template is a setting of a [Kind] in whose texts ${state.KEY}, ${env.NAME} and ${call.FIELD} stand for values.
// What comes from the environment is masked in the errors of the action.
type Template struct{ fill placeholder.JSON }

// Given reports whether the file has the setting.
func (t Template) Given() bool { return t.fill != nil }

// Value returns the setting with its values in place, or nil if it was left out. A text that is one placeholder becomes
// that value, with its type. Within other text, a list or a mapping is written as JSON.
func (t Template) Value(ctx context.Context, state goap.State) (any, error) {
	if !t.Given() {
		return nil, nil
	}
	var fromEnv []redact.Secret
	values := newScope(ctx, state, &fromEnv)
	values.Whole = true
	value, err := t.fill(values)
	if used, ok := ctx.Value(usedSecretsKey{}).(*usedSecrets); ok {
		used.mu.Lock()
		defer used.mu.Unlock()
		used.secrets = append(used.secrets, fromEnv...)
	}
	return value, err
}

// Text is [Template.Value] as text, which is empty if the setting was left out.
func (t Template) Text(ctx context.Context, state goap.State) (string, error) {
	value, err := t.Value(ctx, state)
	if text, ok := valuetext.Scalar(value); ok || value == nil || err != nil {
		return text, err
	}
	return valuetext.JSON(value)
}

type usedSecretsKey struct{}

// usedSecrets collects what the templates of one call take from the environment.
type usedSecrets struct {
	mu      sync.Mutex
	secrets []redact.Secret
}

// callMasked makes a call, and masks in its error the secrets that its templates used.
func callMasked(ctx context.Context, s goap.State, call stateFunc) (goap.State, error) {
	var used usedSecrets
	output, err := call(context.WithValue(ctx, usedSecretsKey{}, &used), s)
	used.mu.Lock()
	defer used.mu.Unlock()
	return output, actionspec.MaskError(redact.NewMasker(used.secrets...), err)
}
