package langchain_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/qos"
)

// behind returns a model whose server is the handler.
func behind(t *testing.T, name string, handler http.HandlerFunc) *langchain.Model {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(langchain.Open(langchain.Settings{Name: name, BaseURL: server.URL, APIKey: testKey, MaxTokens: 50}))
}

// verbatim returns a model whose server sends the bodies in turn, with the status 200.
func verbatim(t *testing.T, provider string, bodies ...string) *langchain.Model {
	clearEnv(t)
	var sent atomic.Int32
	return behind(t, provider+"/test", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, bodies[min(int(sent.Add(1)), len(bodies))-1])
	})
}

func TestAReplyWithTheStatus200MayStillBeAFailure(t *testing.T) {
	const half = `{"message": {"content": "Half"}, "done": false}` + "\n"
	for _, c := range []struct {
		provider, body, want string
		failure              qos.Failure
	}{
		{"ollama", half + `{"message": {"content": ""}, "done": true, "done_reason": "length"}`, "cut off", qos.Failure{}},
		{"ollama", half + `{"error": "the runner has stopped"}`, "the runner has stopped", qos.Failure{Unknown: true}},
		{"ollama", half[:len(half)-1], "unexpected EOF", qos.Failure{Unknown: true}},
		{"openai", `{"choices": [{"message": {"content": "Half"}, "finish_reason": "content_filter"}]}`, "withheld", qos.Failure{}},
		{"openai", `{"choices": [{"message": {"content": null, "refusal": "Not that."}, "finish_reason": "stop"}]}`, "Not that.", qos.Failure{}},
		{"openai", `{"error": {"code": 429, "message": "Slow down, ` + testKey + `"}}`, "rate limit: Slow down, [MASKED]", qos.Failure{NotApplied: true}},
		{"openai", `<html>Sign in</html>`, "invalid character", qos.Failure{Unknown: true}},
		{"anthropic", `{"content": [{"type": "text", "text": "Half"}], "stop_reason": "refusal"}`, "refused", qos.Failure{}},
		{"anthropic", `{"content": [{"type": "text", "text": "Half"}], "stop_reason": "model_context_window_exceeded"}`, "cut off", qos.Failure{}},
		{"anthropic", `{"content": [], "stop_reason": "refusal"}`, "refused", qos.Failure{}},
		{"anthropic", `{"content": [], "stop_reason": "end_turn"}`, "empty", qos.Failure{}},
	} {
		text, err := verbatim(t, c.provider, c.body).Ask(t.Context(), "Hello")
		assert.ErrorContains(t, err, c.want, c.body)
		assert.Equal(t, c.failure, qos.Classify(err), c.body)
		assert.Empty(t, text, c.body)
	}
}

func TestAnEmptyAnswerIsChargedAndAnUnaskedQuestionIsNot(t *testing.T) {
	m := verbatim(t, "anthropic", `{"content": [], "stop_reason": "end_turn", "usage": {"input_tokens": 70, "output_tokens": 2}}`)
	action := writer(m, goap.ActionSpec{Uses: goap.Resources{langchain.Tokens: 1000}})
	result := produce(t, "text", graph.Config{}, onBees, action)
	assert.InDelta(t, 72, result.Spend[langchain.Tokens]/float64(len(result.Attempts)), 0)

	spend := produce(t, "text", graph.Config{}, nil, action).Spend // the template lacks its key
	assert.Zero(t, spend[langchain.Tokens]+spend[langchain.Calls])
}

func TestAToolGetsEveryDigitOfAnID(t *testing.T) {
	m := verbatim(t, "anthropic",
		`{"content": [{"type": "tool_use", "id": "t1", "name": "close", "input": {"id": 9007199254740993}}], "stop_reason": "tool_use"}`,
		`{"content": [{"type": "text", "text": "Closed."}], "stop_reason": "end_turn"}`)
	type account struct {
		ID int64 `json:"id"`
	}
	var closed int64
	tool := langchain.Func("close", "", func(_ context.Context, a account) (string, error) { closed = a.ID; return "", nil })
	must(must(langchain.NewAgent(m, []tools.Tool{tool}, langchain.AgentConfig{})).Run(t.Context(), "Close it."))
	assert.Equal(t, int64(9007199254740993), closed)
}

func TestACompatibleServerGetsALimitThatItKnowsAndNoOrganization(t *testing.T) {
	clearEnv(t)
	t.Setenv("OPENAI_ORGANIZATION", "org-1")
	for name, want := range map[string]string{"openai/qwen": `"max_tokens":50`, "openai/gpt-5": `"max_completion_tokens":50`} {
		_, err := behind(t, name, func(w http.ResponseWriter, r *http.Request) {
			assert.Contains(t, string(must(io.ReadAll(r.Body))), want)
			assert.Empty(t, r.Header.Get("OpenAI-Organization"))
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"error": {"message": "You have reached your specified API usage limits."}}`)
		}).Ask(t.Context(), "Hello")
		assert.ErrorIs(t, err, langchain.ErrQuota)
	}
}

func TestAnAgentRetriesNeitherInVainNorPastItsBudget(t *testing.T) {
	for name, c := range map[string]struct {
		reply  reply
		budget goap.Resources
	}{
		"cut off":     {reply{Text: "Half", CutOff: true}, nil},
		"a long wait": {reply{Fault: fakellm.RateLimit, RetryAfter: time.Hour}, nil},
		"the budget":  {reply{Fault: fakellm.Internal}, goap.Resources{langchain.Calls: 1}},
	} {
		m, server := scripted(t, "openai", c.reply)
		_, err := must(langchain.NewAgent(m, nil, langchain.AgentConfig{Budget: c.budget})).Run(t.Context(), "Hello")
		require.Error(t, err, name)
		assert.Equal(t, c.budget != nil, errors.Is(err, langchain.ErrAgentLimit), name)
		assert.Len(t, server.Requests(), 1, name)
	}
}

func TestABudgetThatWouldLimitNothingIsRefused(t *testing.T) {
	_, err := langchain.NewAgent(verbatim(t, "openai", ""), nil, langchain.AgentConfig{Budget: goap.Resources{langchain.USD: 1, "token": 5}})
	assert.ErrorContains(t, err, "has no Price")
	assert.ErrorContains(t, err, `did you mean "tokens"`)
}
