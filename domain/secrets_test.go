//go:build unix

package domain_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

const token = "t0ken/for-tests"

// secretive returns an action of a file that names $TOKEN as a secret, after its actions.
func secretive(t *testing.T, opts domain.Options, lines ...string) goap.ActionSpec {
	t.Helper()
	t.Setenv("TOKEN", token)
	dom, err := domain.Parse("d.yaml", []byte(withKeys(lines...)+"secrets: [TOKEN, PIN, NOT_SET]"), opts)
	require.NoError(t, err)
	return dom.Actions[0]
}

func TestASecretIsMaskedInEveryErrorOfACommand(t *testing.T) {
	const line = `echo "bad $TOKEN" >&2; exit 75`
	var shown strings.Builder
	a := secretive(t, domain.Options{Output: &shown}, "run: "+line, "verify: "+line, "reconcile: "+line, "compensate: "+line)
	_, failed := a.Execute(t.Context(), nil)
	_, _, unanswered := a.Reconcile(t.Context(), nil)
	for _, err := range []error{failed, unanswered, a.EffectValidator(t.Context(), nil, nil), a.Compensate(t.Context(), nil)} {
		assert.ErrorContains(t, err, "exit status 75: bad ${env.TOKEN}")
	}
	assert.Equal(t, qos.Failure{NotApplied: true}, qos.Classify(failed))
	assert.Equal(t, strings.Repeat("bad ${env.TOKEN}\n", 4), shown.String())
}

func TestNoCutLeavesAPartOfASecret(t *testing.T) {
	serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, strings.Repeat("x", 290)+token, http.StatusBadRequest)
	})
	for _, keys := range []string{
		`run: printf "$TOKEN%02040d" 0; exit 1`, `run: printf '"%032d%s"' 0 "$TOKEN" > "$GOAPHER_OUTPUT"`, `http: {url: "${env.URL}"}`,
	} {
		_, err := secretive(t, domain.Options{}, keys).Execute(t.Context(), nil)
		require.Error(t, err)
		assert.NotRegexp(t, "t0ken|tests", err.Error(), keys)
	}
}

func TestASecretIsMaskedInWhatEntersTheState(t *testing.T) {
	t.Setenv("PIN", "482113")
	const line = `printf '{"url":"https://%s@h","deep":[{"%s":%s}],"n":7,"given":"%s"}' $TOKEN $TOKEN $PIN $TOKEN > "$GOAPHER_OUTPUT"`
	a, given := secretive(t, domain.Options{}, "run: "+line, "reconcile: "+line), goap.State{"given": token, "other": 1}
	want := goap.State{"url": "https://${env.TOKEN}@h", "deep": []any{map[string]any{"${env.TOKEN}": "${env.PIN}"}}, "n": 7, "given": token}

	output, err := a.Execute(t.Context(), given)
	assert.NoError(t, err)
	assert.Equal(t, want, output)
	output, happened, err := a.Reconcile(t.Context(), given)
	assert.NoError(t, err)
	assert.True(t, happened)
	assert.Equal(t, want, output)
}

func TestASecretIsMaskedForAnyKindOfAction(t *testing.T) {
	type login struct{ Token string }
	leaky := domain.NewKind("leaky", "", func(a *goap.ActionSpec, _ struct{}, opts domain.Options) error {
		a.Execute = func(context.Context, goap.State) (goap.State, error) {
			for _, b := range []byte("t0t0ken " + token + token + " t0ken%2Ffor-tests\n") {
				fmt.Fprintf(opts.Output, "%c", b)
			}
			return goap.State{"leaky": login{token}, "clean": login{"none"}}, fmt.Errorf("%s: %w", token, io.EOF)
		}
		return nil
	})
	var shown strings.Builder
	output, err := secretive(t, domain.Options{Kinds: []domain.Kind{leaky}, Output: &shown}, "leaky: {}").Execute(t.Context(), nil)
	assert.Equal(t, goap.State{"leaky": map[string]any{"Token": "${env.TOKEN}"}, "clean": login{"none"}}, output)
	assert.EqualError(t, err, "${env.TOKEN}: EOF")
	assert.ErrorIs(t, err, io.EOF)
	assert.True(t, qos.Classify(err).Unknown)
	assert.Equal(t, "t0t0ken ${env.TOKEN}${env.TOKEN} ${env.TOKEN}\n", shown.String())
}

func TestValuesThatHoldASecretAreRefusedWithoutQuotingIt(t *testing.T) {
	t.Setenv("TOKEN", token)
	t.Setenv("PIN", "482113")
	dom := parse(t, withKeys("run: x")+"secrets: [TOKEN, PIN, NOT_SET]")
	const advice = ", which would be stored and shown: pass it through the environment instead"
	for want, values := range map[string]goap.State{
		`"url" holds the secret ${env.TOKEN}`:          {"url": "https://h/?t=t0ken%2Ffor-tests", "user": "ada"},
		`"card" holds the secret ${env.PIN}`:           {"card": map[string]any{"pins": []int{482113}}},
		`"${env.TOKEN}" holds the secret ${env.TOKEN}`: {token: true},
	} {
		assert.EqualError(t, dom.CheckSecrets(values), want+advice)
	}
	assert.NoError(t, dom.CheckSecrets(goap.State{"token": "${env.TOKEN}", "n": 4821}))
}

func TestTheLinesOfASecretAreMaskedAndTheEndOfAStreamIsNotLost(t *testing.T) {
	t.Setenv("PIN", "the-first-line-of-a-key\nthe-second-line-of-a-key\n")
	_, err := secretive(t, domain.Options{}, "run: echo $PIN; printf t0ken; exit 1").Execute(t.Context(), nil)
	assert.EqualError(t, err, "exit status 1: ${env.PIN} ${env.PIN}\nt0ken")
}
