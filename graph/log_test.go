package graph_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestTheEndOfALogIsKeptWithItsSecretsMasked(t *testing.T) {
	g, err := graph.New([]goap.ActionSpec{{Name: "talk", Effects: goap.Effects{"said": true},
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			// The secret's name lies before the part that is kept.
			_, err := fmt.Fprint(graph.Log(ctx), strings.Repeat("é\n", 20_000), "password=", strings.Repeat("z", 100), "\n", strings.Repeat(".", 4040))
			return nil, err
		}}}, graph.Config{})
	require.NoError(t, err)
	result, err := g.Invoke(t.Context(), goals.GoalSpec{Conditions: goap.Conditions{"said": true}}, nil)
	require.NoError(t, err)
	log := result.Attempts[0].Log
	assert.InDelta(t, 4096, len(log), 3)
	assert.True(t, utf8.ValidString(log))
	assert.NotContains(t, log, "z")
	assert.Equal(t, io.Discard, graph.Log(t.Context()))
}

func TestALogMasksTheSecretsOfTheState(t *testing.T) {
	g, err := graph.New([]goap.ActionSpec{{Name: "talk", Effects: goap.Effects{"said": true},
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			_, err := fmt.Fprint(graph.Log(ctx), "+ login admin swordfish marlin, password=swordfish")
			return nil, err
		}}}, graph.Config{})
	require.NoError(t, err)
	state := goap.State{"user": "admin", "password": "swordfish", "hosts": []any{map[string]any{"api_token": "marlin"}}}
	result, err := g.Invoke(t.Context(), goals.GoalSpec{Conditions: goap.Conditions{"said": true}}, state)
	require.NoError(t, err)
	assert.Equal(t, "+ login admin [MASKED] [MASKED], password=[MASKED]", result.Attempts[0].Log)
}
