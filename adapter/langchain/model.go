package langchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/llm/reply"
	"github.com/goapher/goapher/internal/llm/wire"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

const defaultTimeout = 30 * time.Second

// A Model is a language model, with what it costs. Get one from [Open], or put any langchaingo client in LLM and give
// that client [HTTPClient]. It is safe for concurrent use.
type Model struct {
	LLM llms.Model
	// Name is for messages.
	Name  string
	Price Price
	// Timeout bounds one call. Zero means 30 s.
	Timeout time.Duration
	// Options are added to every call.
	Options []llms.CallOption

	masker redact.Masker // of the key, in all that comes back
	mock   bool
	extras wire.Extras
	// refused holds what the provider has refused: the temperature, or schemas. It may be nil.
	refused *sync.Map
}

// A request is one call of a model.
type request struct {
	messages []llms.MessageContent
	options  []llms.CallOption
	schema   json.RawMessage
	turns    []wire.Turn
	// placeholder is what the mock answers, where plain text would not do.
	placeholder string
}

func prompted(system, prompt string) request {
	var r request
	if system != "" {
		r.say(llms.ChatMessageTypeSystem, system)
	}
	r.say(llms.ChatMessageTypeHuman, prompt)
	return r
}

func (r *request) say(role llms.ChatMessageType, text string) {
	r.messages = append(r.messages, llms.TextParts(role, text))
}

// An answer is what came of a request. Its spend is set even if the call failed.
type answer struct {
	text  string
	calls []llms.ToolCall
	spend goap.Resources
	// body is the whole reply, where the client has [HTTPClient].
	body []byte
}

// Ask makes one call, and returns the text of the answer. Inside a run, what it uses counts against the budget.
// It fits recovery.Config.Ask.
func (m *Model) Ask(ctx context.Context, prompt string) (string, error) {
	a, err := m.generate(ctx, prompted("", prompt))
	return a.text, err
}

// CreateEmbedding returns a vector for each text, which makes the model a recovery.Embedder. Name a model that embeds.
func (m *Model) CreateEmbedding(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	embedder, ok := m.LLM.(embedder)
	if !ok {
		return nil, qos.Permanent(fmt.Errorf("%v cannot embed text", m))
	}
	_, err = m.exchange(wire.With(ctx, m.extras), func(ctx context.Context) (err error) {
		vectors, err = embedder.CreateEmbedding(ctx, texts)
		return err
	})
	m.charge(ctx, nil, err)
	return vectors, err
}

type embedder interface {
	CreateEmbedding(ctx context.Context, texts []string) ([][]float32, error)
}

// String returns the model's name. That of the mock says what it is.
func (m *Model) String() string { return cmp.Or(m.Name, "the model") }

// generate makes one call.
func (m *Model) generate(ctx context.Context, r request) (answer, error) {
	if m.mock {
		return answer{text: r.mockAnswer(), spend: m.charge(ctx, nil, nil)}, nil
	}
	if m.LLM == nil {
		return answer{}, actionspec.NeverBegan(fmt.Errorf("%v has no LLM", m))
	}
	var choices []*llms.ContentChoice
	extras := m.extras
	extras.Schema, extras.Turns = r.schema, r.turns
	metadata, err := m.exchangeLeniently(ctx, extras, func(ctx context.Context) error {
		response, err := m.LLM.GenerateContent(ctx, r.messages, slices.Concat(m.Options, r.options)...)
		if response != nil {
			choices = slices.DeleteFunc(response.Choices, func(c *llms.ContentChoice) bool { return c == nil })
		}
		return err
	})
	usage := metadata.Usage
	if len(choices) > 0 { // each has the count of the whole call
		usage = choices[0].GenerationInfo
	}
	a := answer{spend: m.charge(ctx, usage, err), body: metadata.body}
	if err := cmp.Or(err, metadata.checkAnswer(choices)); err != nil {
		return a, err
	}

	// Anthropic's client gives each block of one answer as a choice.
	var text strings.Builder
	for _, choice := range choices {
		text.WriteString(choice.Content)
		for _, call := range choice.ToolCalls {
			a.calls = append(a.calls, metadata.withRawArguments(call))
		}
	}
	a.text = m.masker.Text(reply.Text(text.String()))
	if a.text == "" && len(a.calls) == 0 {
		return a, errEmpty
	}
	return a, nil
}

// retryQos is the QoS of the calls that no action's covers. Such a call is repeated as it was, so an answer that
// was cut off or withheld would only be paid for again. Nor can it turn elsewhere, so a long wait is the caller's choice.
func retryQos() qos.ActionQos {
	const longestWait = 2 * time.Minute
	q := qos.Retry
	q.RetryIf = func(err error) bool {
		return !errors.Is(err, errCutOff) && !errors.Is(err, errWithheld) && qos.Classify(err).RetryAfter <= longestWait
	}
	return q
}
