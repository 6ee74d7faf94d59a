package langchain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goap"
)

var deployment = []goap.ActionSpec{
	{Name: "build", Description: "Compiles it", Effects: goap.Effects{"artifact": goap.Produced()}},
	{Name: "stage", Preconditions: goap.Conditions{"artifact": goap.Present()}, Effects: goap.Effects{"env": "staging", "live": true}},
	{Name: "promote", Preconditions: goap.Conditions{"approved": true}, Effects: goap.Effects{"env": "production"}},
	{Name: "scale", Effects: goap.Effects{"replicas": goap.Add(1).Max(9)}},
}

func TestAMistakeInAGoalGoesBackToTheModel(t *testing.T) {
	right := `{"conditions": [{"key": "env", "is": "equal", "value": "staging"}, {"key": "artifact", "is": "present"},
		{"key": "replicas", "is": "gte", "value": 2}, {"key": "replicas", "is": "lt", "value": 4}]}`
	for clause, objection := range map[string]string{
		`{"key": "replica", "is": "gte", "value": 2}`:           `there is no key "replica" (did you mean "replicas"?)`,
		`{"key": "approved", "is": "equal", "value": true}`:     `there is no key "approved"`,
		`{"key": "env", "is": "equal", "value": "stage"}`:       `it is one of ["staging","production"]`,
		`{"key": "live", "is": "equal", "value": "true"}`:       "it is one of [true,false]",
		`{"key": "live", "is": "equal", "value": [1]}`:          "it is one of [true,false]",
		`{"key": "replicas", "is": "about", "value": 2}`:        `"about" is none of`,
		`{"key": "env", "is": "equal", "value": "production"}`:  "promote needs approved",
		`{"key": "artifact", "is": "equal", "value": "v1.zip"}`: "can only be present",
		``: "there are no conditions",
	} {
		m, server := scripted(t, "ollama", says(`{"conditions": [`+clause+`]}`, right)...)
		goal, err := m.ParseGoal(t.Context(), "Two or three on staging", deployment, goap.State{"password": "hunter2"})
		require.NoError(t, err)
		assert.True(t, goal.Holds(goap.State{"env": "staging", "artifact": 1, "replicas": 3}))
		assert.False(t, goal.Holds(goap.State{"env": "staging", "artifact": 1, "replicas": 1}))
		assert.False(t, goal.Holds(goap.State{"env": "staging", "artifact": 1, "replicas": 4}))
		assert.Contains(t, server.Requests()[0].Last(), "build: Compiles it")
		assert.NotContains(t, server.Requests()[0].Last(), "hunter2")
		assert.Contains(t, server.Requests()[1].Last(), objection)
	}
}

func TestAGoalIsNotAskedForWithoutEnd(t *testing.T) {
	m, server := scripted(t, "anthropic", says("I would deploy it.")...)
	_, err := m.ParseGoal(t.Context(), "Ship it", deployment, nil)
	assert.ErrorContains(t, err, "no usable answer in 3 tries")
	assert.Len(t, server.Requests(), 3)

	m, server = scripted(t, "anthropic", says(`{"decline": "Nothing here makes tea."}`)...)
	_, err = m.ParseGoal(t.Context(), "Make tea", deployment, nil)
	assert.ErrorIs(t, err, langchain.ErrDeclined)
	assert.Len(t, server.Requests(), 1)
}
