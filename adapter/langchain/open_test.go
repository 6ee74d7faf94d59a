package langchain_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/recovery"
)

func TestTheEnvironmentChoosesTheProviderAndItsKey(t *testing.T) {
	server := serve(t, says("Hi")...)
	for name, value := range map[string]string{
		"OLLAMA_BASE_URL": server.URL + "/", "OPENAI_BASE_URL": server.URL + "/v1", "ANTHROPIC_BASE_URL": server.URL,
		"GOOGLE_GEMINI_BASE_URL": server.URL, "OPENAI_API_KEY": "o\r", "ANTHROPIC_API_KEY": "a", "GOOGLE_API_KEY": "g",
		"LLM_TIMEOUT_SECONDS": "1.5",
	} {
		t.Setenv(name, value)
	}
	for name, want := range map[string][3]string{
		"llama3.2:3b":                 {"ollama", "llama3.2:3b", ""},
		"gpt-oss:20b":                 {"ollama", "gpt-oss:20b", ""},
		"hf.co/some/model":            {"ollama", "hf.co/some/model", ""},
		"gpt-4o-mini":                 {"openai", "gpt-4o-mini", "o"},
		"OpenAI/anthropic/claude-any": {"openai", "anthropic/claude-any", "o"},
		"claude-haiku-4-5":            {"anthropic", "claude-haiku-4-5", "a"},
		"gemini-2.5-flash":            {"gemini", "gemini-2.5-flash", "g"},
	} {
		t.Setenv("MODEL_NAME", name)
		m := must(langchain.Open(langchain.Settings{}))
		assert.Equal(t, 1500*time.Millisecond, m.Timeout)
		assert.Equal(t, "Hi", must(m.Ask(t.Context(), "Hello")))
		got := server.Requests()[len(server.Requests())-1]
		assert.Equal(t, want, [3]string{got.Provider, got.Model, got.Key})
	}
}

func TestAProvidersKeyIsNotSentToAnotherAddress(t *testing.T) {
	server := serve(t, says("Hi")...)
	t.Setenv("OPENAI_API_KEY", testKey)
	must(must(langchain.Open(langchain.Settings{Name: "openai/local", BaseURL: server.URL + "/v1"})).Ask(t.Context(), "Hello"))
	assert.NotEqual(t, testKey, server.Requests()[0].Key)
}

func TestBadSettingsSayWhatToSet(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"set MODEL_NAME":                {},
		"set ANTHROPIC_API_KEY":         {"MODEL_NAME": "claude-any"},
		"OLLAMA_BASE_URL) must look":    {"MODEL_NAME": "any", "OLLAMA_BASE_URL": "127.0.0.1:1"},
		`LLM_TIMEOUT_SECONDS is "soon"`: {"MODEL_NAME": "any", "LLM_TIMEOUT_SECONDS": "soon"},
		`USE_MOCK_LLM is "perhaps"`:     {"USE_MOCK_LLM": "perhaps"},
		"must follow the provider":      {"MODEL_NAME": "ollama/"},
	} {
		clearEnv(t)
		for name, value := range env {
			t.Setenv(name, value)
		}
		_, err := langchain.Open(langchain.Settings{})
		assert.ErrorContains(t, err, want)
	}
}

func TestTheMockSaysWhatItIs(t *testing.T) {
	clearEnv(t)
	t.Setenv("USE_MOCK_LLM", "True")
	m := must(langchain.Open(langchain.Settings{Name: "claude-any"}))
	assert.True(t, m.Mock())
	assert.Contains(t, must(m.Ask(t.Context(), "Hello")), "[mock]")
	assert.Contains(t, must(m.Decompose(t.Context(), "Write a post", "")).Subtasks[0].Title, "[mock]")
}

func TestAModelServesARecoverer(t *testing.T) {
	failure := recovery.Failure{Err: errors.New("the flux valve is stuck open")}
	for _, provider := range []string{"openai", "ollama"} {
		m, _ := scripted(t, provider, says(`{"category": "write_error", "permanent": true, "recovery_prompt": "Shut it."}`)...)
		byModel := must(recovery.New(recovery.Config{Ask: m.Ask})).Diagnose(t.Context(), failure)
		assert.Equal(t, recovery.ByModel, byModel.Method)
		assert.Equal(t, "Shut it.", byModel.Advice)

		vectors, err := m.CreateEmbedding(t.Context(), []string{"a b", "b a", "c"})
		require.NoError(t, err)
		assert.Equal(t, vectors[0], vectors[1])
		assert.NotEqual(t, vectors[0], vectors[2])
		known := []recovery.Pattern{{ID: "valve", Category: recovery.Unknown, Message: "flux valve is stuck open", Advice: "Tap it."}}
		assert.Equal(t, "Tap it.", must(recovery.New(recovery.Config{Embedder: m, Patterns: known})).Diagnose(t.Context(), failure).Advice)
	}
}
