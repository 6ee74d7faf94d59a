package domain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/text/redact"
)

// CheckSecrets refuses values that hold one of the secrets of the file or of its sub-goals, at any depth. A run stores its starting state and the
// values of an answer as they are, so call it on those that come from outside. The error never quotes a secret.
func (dom *Domain) CheckSecrets(values goap.State) error {
	var errs []error
	names := slices.Clone(dom.shared.secrets)
	for _, child := range dom.descendants() { // an answer or an event may be for one of them
		names = append(names, child.shared.secrets...)
	}
	slices.Sort(names)
	for _, l := range slices.Compact(names).leaks(values) {
		errs = append(errs, fmt.Errorf("%q holds the secret %s, which would be stored and shown: pass it through the environment instead", l.key, l.placeholder))
	}
	return errors.Join(errs...)
}

// secretNames are the environment variables that a file names as secret.
type secretNames []string

// values returns those that are set now.
func (names secretNames) values() []redact.Secret {
	var values []redact.Secret
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			values = append(values, redact.Secret{Value: value, Placeholder: "${env." + name + "}"})
		}
	}
	return values
}

func (names secretNames) masker() redact.Masker { return redact.NewMasker(names.values()...) }

// A leak is a secret in a state. Its key is masked, since the secret may be in the key itself.
type leak struct{ key, placeholder string }

func (names secretNames) leaks(state goap.State) []leak {
	var leaks []leak
	for _, secret := range names.values() {
		masker := redact.NewMasker(secret)
		for _, key := range slices.Sorted(maps.Keys(state)) {
			if _, found := masker.Value(state[key]); found || masker.Finds(key) {
				leaks = append(leaks, leak{names.masker().Text(key), secret.Placeholder})
			}
		}
	}
	return leaks
}

// guard masks the secrets in all that the functions of an action return.
func (names secretNames) guard(spec *goap.ActionSpec) {
	if len(names) == 0 {
		return
	}
	intercept(spec, func(ctx context.Context, s goap.State, call stateFunc) (goap.State, error) {
		given := s.Clone()
		output, err := call(ctx, s)
		masker := names.masker()
		return maskOutput(masker, given, output), actionspec.MaskError(masker, err)
	})
}

// maskOutput passes the values that were given, which are stored already: masked, they would count as changes.
func maskOutput(masker redact.Masker, given, output goap.State) goap.State {
	if output == nil {
		return nil
	}
	masked := make(goap.State, len(output))
	for key, value := range output {
		if old, had := given[key]; !had || !reflect.DeepEqual(old, value) {
			key = masker.Text(key)
			value, _ = masker.Value(value)
		}
		masked[key] = value
	}
	return masked
}
