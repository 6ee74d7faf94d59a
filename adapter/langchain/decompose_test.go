package langchain_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/graph"
)

const twoSteps = `{"subtasks": [
	{"id": "Write Up", "title": "Write it", "depends_on": ["Find the facts", "FACTS", "write_up"], "done_when": "It cites a fact."},
	{"id": "facts", "title": "Find the facts"}]}`

func TestADecompositionIsMendedWhereItHasOneReading(t *testing.T) {
	m, server := scripted(t, "gemini", says(twoSteps)...)
	assert.Equal(t, []langchain.Subtask{
		{ID: "facts", Title: "Find the facts"},
		{ID: "write_up", Title: "Write it", DependsOn: []string{"facts"}, DoneWhen: "It cites a fact."},
	}, must(m.Decompose(t.Context(), "A post", "On bees")).Subtasks)
	assert.Len(t, server.Requests(), 1)
}

func TestADecompositionThatCannotBeMendedGoesBackAndIsThenRefused(t *testing.T) {
	for subtasks, objection := range map[string]string{
		`{"id": "a", "title": "A", "depends_on": ["b"]}, {"id": "b", "title": "B", "depends_on": ["a"]}`: "in a cycle: a, b",
		`{"id": "a", "title": "A", "depends_on": ["z"]}`:                                                 `there is no dependency "z"`,
		`{"id": "a", "title": "A"}, {"id": "A", "title": "B"}`:                                           `two subtasks have the id "a"`,
		`{"id": "?", "title": " "}`:                                                                      "needs an id and a title",
		strings.Repeat(`{"id": "a", "title": "A"},`, 50) + `{"id": "a", "title": "A"}`:                   "51 subtasks",
		``: "0 subtasks",
	} {
		m, server := scripted(t, "openai", says(`{"subtasks": [`+subtasks+`]}`)...)
		_, err := m.Decompose(t.Context(), "A post", "")
		assert.ErrorContains(t, err, objection)
		assert.Contains(t, server.Requests()[2].Last(), objection)
	}
}

func TestEachSubtaskIsCheckedAndSeesWhatItDependsOn(t *testing.T) {
	const passed = `{"passed": true}`
	m, server := scripted(t, "ollama", says(twoSteps, "Bees dance.", passed, "Hello.", `{"passed": false, "reason": "No fact."}`, "They dance.", passed)...)
	var stored langchain.Breakdown
	require.NoError(t, json.Unmarshal(must(json.Marshal(must(m.Decompose(t.Context(), "A post", "On bees")))), &stored))

	result, err := must(graph.New(must(stored.Actions(m, quick)), graph.Config{})).Invoke(t.Context(), stored.Goal(), nil)
	require.NoError(t, err)
	assert.Equal(t, "They dance.", result.State["write_up"])
	assert.Equal(t, 6.0, result.Spend[langchain.Calls])
	asked := server.Requests()
	assert.Contains(t, asked[3].Last(), `The result of facts: "Bees dance."`)
	assert.Contains(t, asked[4].Last(), "It cites a fact.")
	assert.Contains(t, asked[5].Last(), "the verifier objects: No fact.")
}
