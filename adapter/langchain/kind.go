package langchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
)

type fileSettings struct {
	Prompt      domain.Template `json:"prompt" jsonschema:"What to ask. ${state.KEY} stands for a value."`
	Output      string          `json:"output,omitempty" jsonschema:"The key that receives the answer. Required without save."`
	Save        actionspec.Save `json:"save,omitempty" jsonschema:"State keys to set, each from a path in the JSON answer such as items.0.id."`
	System      string          `json:"system,omitempty" jsonschema:"The system prompt."`
	Schema      map[string]any  `json:"schema,omitempty" jsonschema:"A JSON Schema. With one, the answer must be JSON that fits it."`
	Model       string          `json:"model,omitempty" jsonschema:"Such as ollama/llama3.2 or openai/gpt-4o-mini. Default: $MODEL_NAME."`
	BaseURL     domain.Template `json:"base_url,omitzero" jsonschema:"Where the provider answers."`
	APIKey      domain.Template `json:"api_key,omitzero" jsonschema:"Write ${env.NAME}. Default: the provider's usual variable, unless base_url is given."`
	Price       Price           `json:"price,omitzero" jsonschema:"What a million tokens cost, in dollars."`
	MaxTokens   int             `json:"max_tokens,omitempty" jsonschema:"Bounds the answer."`
	Temperature float64         `json:"temperature,omitempty" jsonschema:"Default: 0."`
	Timeout     time.Duration   `json:"timeout,omitempty" jsonschema:"Bounds the call. Default: $LLM_TIMEOUT_SECONDS, or 30s."`

	DefaultTemperature bool   `json:"default_temperature,omitempty" jsonschema:"Sends no temperature, so that the provider's default holds."`
	ReasoningEffort    string `json:"reasoning_effort,omitempty" jsonschema:"none, minimal, low, medium, high, xhigh or max."`
	ContextSize        int    `json:"context_size,omitempty" jsonschema:"How many tokens Ollama makes room for."`
}

// Kind returns the kind of action that a domain file writes as "llm". It is [Action] or, with a schema, [JSONAction].
// The model is opened when the action runs, so a file can be planned and tested without a key.
func Kind() domain.Kind {
	return domain.NewKind("llm", "Asks a language model.", func(spec *goap.ActionSpec, f fileSettings, _ domain.Options) error {
		if f.Output == "" && len(f.Save) == 0 {
			return errors.New("output is empty: name the key that receives the answer, or give save")
		}
		if err := f.Save.Check(f.Output); err != nil {
			return err
		}
		format := textFormat()
		if f.Schema != nil {
			s, err := parseSchema([]byte(jsonText(f.Schema)))
			if err != nil {
				return fmt.Errorf("schema: %w", err)
			}
			format = jsonFormat[json.RawMessage](s)
			read := format.read
			format.read = func(answer string) (any, error) {
				text, err := read(answer)
				return asStored(goap.State{f.Output: text})[f.Output], err
			}
		}
		step{f.open, f.System, f.Prompt.Text, f.Output, f.Save, format}.install(spec)
		return f.settings().validate()
	})
}

func (f fileSettings) settings() Settings {
	return Settings{
		Name: f.Model, Timeout: f.Timeout, Price: f.Price, MaxTokens: f.MaxTokens, Temperature: f.Temperature,
		DefaultTemperature: f.DefaultTemperature, ReasoningEffort: f.ReasoningEffort, ContextSize: f.ContextSize,
	}
}

// open gives the address and the key no state: what a model or a user wrote must not choose where a key is sent.
func (f fileSettings) open(ctx context.Context) (*Model, error) {
	s := f.settings()
	if mock, _ := mockRequested(); mock { // which needs neither
		return Open(s)
	}
	var noURL, noKey error
	s.BaseURL, noURL = f.BaseURL.Text(ctx, nil)
	s.APIKey, noKey = f.APIKey.Text(ctx, nil)
	if err := errors.Join(noURL, noKey); err != nil {
		return nil, err
	}
	return Open(s)
}
