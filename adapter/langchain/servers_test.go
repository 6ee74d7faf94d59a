package langchain_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/modeltest"
	"github.com/goapher/goapher/qos"
)

const billing = `{"team":"billing"}`

func realModel(t *testing.T, s langchain.Settings) *langchain.Model {
	clearEnv(t)
	s.Timeout, s.MaxTokens = 2*time.Minute, 40
	return must(langchain.Open(s))
}

// checkServer takes a model that answers billing.
func checkServer(t *testing.T, m, embedder *langchain.Model) {
	type routed struct {
		Team string `json:"team"`
	}
	type other struct {
		Count int `json:"count"`
	}
	prompt := langchain.Prompt{Template: "Who takes it?", Output: "answer"}
	once := goap.ActionSpec{Name: "ask", Qos: qos.ActionQos{MaxAttempts: 1, Idempotent: true}}

	result := produce(t, "answer", graph.Config{}, nil, must(langchain.Action(m, once, prompt)))
	assert.JSONEq(t, billing, fmt.Sprint(result.State["answer"]), result.Reason)
	assert.Positive(t, result.Spend[langchain.Tokens])
	result = produce(t, "answer", graph.Config{}, nil, must(langchain.JSONAction[routed](m, once, prompt)))
	assert.Equal(t, routed{"billing"}, result.State["answer"], result.Reason)

	// The server has the schema, so it keeps the model from saying what it always says.
	result = produce(t, "answer", graph.Config{}, nil, must(langchain.JSONAction[other](m, once, prompt)))
	assert.NotContains(t, result.Attempts[0].Error, "team")

	vectors, err := embedder.CreateEmbedding(t.Context(), []string{"one", "two"})
	require.NoError(t, err)
	require.Len(t, vectors, 2)
	assert.Len(t, vectors[1], 32)

	long := strings.Repeat("x", 2*modeltest.ContextSize)
	_, err = m.Ask(t.Context(), long)
	assert.ErrorIs(t, err, langchain.ErrContextTooLong)
	_, err = embedder.CreateEmbedding(t.Context(), []string{long})
	assert.ErrorIs(t, err, langchain.ErrContextTooLong)
}

func TestOnLlamaCpp(t *testing.T) {
	m := realModel(t, langchain.Settings{Name: "openai/any", BaseURL: modeltest.LlamaCpp(t, billing)})
	checkServer(t, m, m)
}

type counter struct {
	calls  []string
	result string
}

func (*counter) Name() string        { return "count" }
func (*counter) Description() string { return "Counts." }
func (c *counter) Call(_ context.Context, input string) (string, error) {
	c.calls = append(c.calls, input)
	return c.result, nil
}

func TestOnOllama(t *testing.T) {
	url := modeltest.Ollama(t, map[string]string{"router": billing, "embed": "none", "caller": `{"name": "count", "arguments": {"input": "sheep"}}`})
	open := func(name string, contextSize int) *langchain.Model {
		return realModel(t, langchain.Settings{Name: name, BaseURL: url, ContextSize: contextSize})
	}
	checkServer(t, open("router", 0), open("embed", 0))

	long := strings.Repeat("x", 1000)
	_, err := open("router", 0).Ask(t.Context(), long)
	require.NoError(t, err)
	_, err = open("router", 512).Ask(t.Context(), long)
	require.ErrorIs(t, err, langchain.ErrContextTooLong)

	for result, want := range map[string]error{"1": langchain.ErrAgentLimit, strings.Repeat(long, 3): langchain.ErrContextTooLong} {
		tool := &counter{result: result}
		agent := must(langchain.NewAgent(open("caller", 0), []tools.Tool{tool}, langchain.AgentConfig{MaxTurns: 3}))
		_, err = agent.Run(t.Context(), "Count.")
		require.ErrorIs(t, err, want)
		assert.Equal(t, []string{"sheep", "sheep"}, tool.calls[:2])
	}
}
