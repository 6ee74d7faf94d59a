package langchain_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/recovery"
)

type rating struct {
	Stars int `json:"stars"`
}

func (r rating) Validate() error {
	if r.Stars > 5 {
		return errors.New("there are only five stars")
	}
	return nil
}

func writer(m *langchain.Model, spec goap.ActionSpec) goap.ActionSpec {
	spec.Name, spec.Qos = "write"+spec.Name, quick
	return must(langchain.Action(m, spec, langchain.Prompt{Template: "Write on {{.topic}}", Output: "text"}))
}

var onBees = goap.State{"topic": "bees"}

func TestAnAnswerThatDoesNotParseOrValidateIsAskedForAgainWithTheReason(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		m, server := scripted(t, provider, says(`{"stars": `, `{"stars": "four"}`, `{"stars": 9}`, "Sure!\n```json\n{\"stars\": 4}\n```")...)
		rate := must(langchain.JSONAction[rating](m, goap.ActionSpec{Name: "rate", Qos: quick}, langchain.Prompt{Template: "Rate it", Output: "rating"}))
		result := produce(t, "rating", graph.Config{Recoverer: must(recovery.New(recovery.Config{}))}, nil, rate)

		require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
		assert.Equal(t, rating{4}, result.State["rating"])
		assert.Equal(t, 0, result.Replans)
		asked := server.Requests()
		assert.Contains(t, asked[0].Last(), `"stars":{"type":"integer"}`)
		assert.Equal(t, provider != "anthropic", asked[0].JSON)
		assert.Contains(t, asked[1].Last(), "not valid JSON")
		assert.Contains(t, asked[1].Last(), "Advice: "+result.Attempts[0].Advice)
		assert.Contains(t, asked[2].Last(), `want "integer"`)
		assert.Contains(t, asked[3].Last(), `only five stars; the answer was: {"stars": 9}`)
		assert.Contains(t, asked[3].Last(), "not valid JSON", "the earlier mistakes too")
	})
}

func TestTheNextPromptHasAValidatorsObjectionButNotAProvidersTrouble(t *testing.T) {
	m, server := scripted(t, "openai", reply{Fault: fakellm.Overload}, reply{Text: "Wasps"}, reply{Text: "Bees"})
	result := produce(t, "text", graph.Config{}, onBees, writer(m, goap.ActionSpec{
		EffectValidator: func(_ context.Context, _, after goap.State) error {
			if after["text"] != "Bees" {
				return errors.New("off topic")
			}
			return nil
		},
	}))
	assert.Equal(t, "Bees", result.State["text"])
	assert.Equal(t, "Write on bees", server.Requests()[1].Last())
	assert.Contains(t, server.Requests()[2].Last(), "off topic; the answer was: Wasps")
}

func TestFailedAttemptsAreChargedToo(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		m, server := scripted(t, provider, reply{Fault: fakellm.RateLimit}, reply{Fault: fakellm.Internal}, reply{Text: "<think>no more"}, reply{Text: "Buzz"})
		var spent []goap.Resources
		listen := func(_ context.Context, e event.Entry) {
			if ended, ok := e.Event.(event.AttemptFinished); ok {
				spent = append(spent, ended.Spent)
			}
		}
		declared := goap.Resources{langchain.USD: 100, langchain.Tokens: 50}
		result := produce(t, "text", graph.Config{Listeners: []graph.Listener{listen}}, onBees, writer(m, goap.ActionSpec{Uses: declared}))

		require.Len(t, spent, 4)
		words := len(strings.Fields(server.Requests()[3].Last()))
		assert.Equal(t, goap.Resources{"llm_calls": 1, "tokens": 0, "usd": 0}, spent[0], "a refusal is free")
		assert.Equal(t, goap.Resources{"llm_calls": 1}, spent[1], "an unknown outcome costs what was declared")
		assert.Equal(t, goap.Resources{"llm_calls": 1, "tokens": 3 + 2, "usd": 3 + 20}, spent[2], "an unusable answer costs its tokens")
		assert.Equal(t, goap.Resources{"llm_calls": 4, "tokens": 50 + 5 + float64(words+1), "usd": 100 + 23 + float64(words+10)}, result.Spend)
	})
}

func TestABudgetEndsTheRetries(t *testing.T) {
	m, server := scripted(t, "ollama", reply{Fault: fakellm.Overload})
	result := produce(t, "text", graph.Config{Planning: goap.PlanOptions{Budget: goap.Resources{langchain.Calls: 2}}}, onBees, writer(m, goap.ActionSpec{}))
	assert.Equal(t, graph.Terminated, result.Status)
	assert.Len(t, server.Requests(), 2)
}

func TestARunTurnsToAnotherProviderAndStoresNoKey(t *testing.T) {
	for _, refusal := range []reply{{Fault: fakellm.BadKey}, {Fault: fakellm.Quota}, {Fault: fakellm.TooLong}, {Fault: fakellm.RateLimit, RetryAfter: time.Hour}} {
		cheap, first := scripted(t, "openai", refusal)
		dear, _ := scripted(t, "anthropic", says("My key is "+testKey)...)
		store := graph.NewMemoryStore()
		result := produce(t, "text", graph.Config{Store: store}, onBees,
			writer(cheap, goap.ActionSpec{Name: "_cheap", Cost: 1}), writer(dear, goap.ActionSpec{Name: "_dear", Cost: 2}))

		assert.Equal(t, graph.GoalAchieved, result.Status)
		assert.Len(t, first.Requests(), 1)
		assert.NotContains(t, string(must(json.Marshal(must(store.Journal(t.Context(), result.ID))))), testKey)
	}
}

func TestATemplateSeesAValueAsItWouldAfterAResume(t *testing.T) {
	m, server := scripted(t, "ollama", says("Fine")...)
	ask := func(template string) *graph.Result {
		action := must(langchain.Action(m, goap.ActionSpec{Name: "ask"}, langchain.Prompt{Template: template, Output: "text"}))
		return produce(t, "text", graph.Config{}, goap.State{"rating": rating{4}, "note": "{{.rating}} <b>", "hook": func() {}}, action)
	}
	ask("{{.rating.stars}} {{json .rating}} {{.note}}")
	assert.Equal(t, `4 {"stars":4} {{.rating}} <b>`, server.Requests()[0].Last())

	result := ask("{{.missing}}")
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Contains(t, result.Attempts[0].Error, `"missing"`)
	assert.Len(t, server.Requests(), 1)
}

func TestAFileAsksAModel(t *testing.T) {
	server := serve(t, says(`{"id": "x"}`, `{"id": 9007199254740993}`)...)
	t.Setenv("LOCAL_URL", server.URL+"/v1")
	t.Setenv("LOCAL_KEY", testKey)
	file := `
state: {tags: [a, b]}
goal: {found: {present: true}}
actions:
  - name: find
    qos: {max_attempts: 2, idempotent: true, backoff_initial: 1ms}
    llm:
      model: openai/local
      base_url: ${env.LOCAL_URL}
      api_key: ${env.LOCAL_KEY}
      prompt: Find ${state.tags}
      output: found
      price: {input: 1, output: 2}
      schema: {type: object, properties: {id: {type: integer}}}
`
	opts := domain.Options{Kinds: []domain.Kind{langchain.Kind()}}
	dom := must(domain.Parse("find.yaml", []byte(file), opts))
	result := produce(t, "found", dom.Config, dom.State, dom.Actions...)
	assert.Equal(t, map[string]any{"id": 9007199254740993}, result.State["found"])
	assert.Positive(t, result.Spend[langchain.USD])
	assert.Equal(t, testKey, server.Requests()[0].Key)
	assert.True(t, strings.HasPrefix(server.Requests()[0].Last(), `Find ["a","b"]`))

	for mistake, want := range map[[2]string]string{
		{"output: found", "ouptut: found"}: `find.yaml:12: action "find": llm: unknown key "ouptut" (did you mean "output"?)`,
		{"input: 1", "input: -1"}:          "want a number from 0 up",
		{"${state.tags}", "${tags}"}:       "unknown placeholder",
		{"type: object", "type: 7"}:        "llm: schema:",
	} {
		_, err := domain.Parse("find.yaml", []byte(strings.Replace(file, mistake[0], mistake[1], 1)), opts)
		assert.ErrorContains(t, err, want)
	}
}
