package langchain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/qos"
)

const testKey = "plain-words-for-a-key"

type reply = fakellm.Reply

var quick = qos.ActionQos{MaxAttempts: 4, Idempotent: true, BackoffInitial: time.Microsecond}

func forEachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{"openai", "anthropic", "gemini", "ollama"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

// clearEnv keeps the developer's own models and keys out of a test.
func clearEnv(t *testing.T) {
	for _, name := range []string{
		"MODEL_NAME", "USE_MOCK_LLM", "LLM_TIMEOUT_SECONDS", "OLLAMA_BASE_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL",
		"GOOGLE_GEMINI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	} {
		t.Setenv(name, "")
	}
}

func serve(t *testing.T, replies ...reply) *fakellm.Server {
	clearEnv(t)
	server := fakellm.Start(fakellm.Script(replies...))
	t.Cleanup(server.Close)
	return server
}

// scripted returns a model, on the provider's real client, that gives the replies in turn. A word costs a dollar going
// in, and ten coming out.
func scripted(t *testing.T, provider string, replies ...reply) (*langchain.Model, *fakellm.Server) {
	server := serve(t, replies...)
	m, err := langchain.Open(langchain.Settings{
		Name: provider + "/test", BaseURL: server.BaseURL(provider), APIKey: testKey, Price: langchain.Price{Input: 1e6, Output: 1e7},
	})
	require.NoError(t, err)
	return m, server
}

func says(texts ...string) (replies []reply) {
	for _, text := range texts {
		replies = append(replies, reply{Text: text})
	}
	return replies
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func produce(t *testing.T, key string, cfg graph.Config, state goap.State, actions ...goap.ActionSpec) *graph.Result {
	goal := goals.GoalSpec{Conditions: goap.Conditions{key: goap.Present()}, MaxReplans: 1}
	result, _ := must(graph.New(actions, cfg)).Invoke(t.Context(), goal, state)
	require.NotNil(t, result)
	return result
}
