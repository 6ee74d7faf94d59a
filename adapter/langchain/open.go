package langchain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/goapher/goapher/internal/llm/wire"
	"github.com/goapher/goapher/internal/text/envvar"
	"github.com/goapher/goapher/internal/text/suggest"
)

// ErrNoModel means that neither the settings nor the environment name a model.
var ErrNoModel = errors.New("no model is configured: set MODEL_NAME, say to ollama/llama3.2, openai/gpt-4o-mini, " +
	"anthropic/claude-haiku-4-5 or gemini/gemini-2.5-flash; or set USE_MOCK_LLM=true to try things with placeholder answers")

// Settings choose a model. What they leave out comes from the environment.
type Settings struct {
	// Name is the model's, after "ollama/", "openai/", "anthropic/" or "gemini/". Without one of those, the provider
	// follows from the name, and is Ollama for a name that is not known. Empty means $MODEL_NAME.
	Name string
	// BaseURL is where the provider answers. Empty means $OLLAMA_BASE_URL, $OPENAI_BASE_URL, $ANTHROPIC_BASE_URL or
	// $GOOGLE_GEMINI_BASE_URL, and then the provider's usual address.
	BaseURL string
	// APIKey, if empty, is $OPENAI_API_KEY, $ANTHROPIC_API_KEY, or $GEMINI_API_KEY or $GOOGLE_API_KEY. Those keys are
	// never sent to a BaseURL that is given here.
	APIKey string
	// Timeout bounds one call. Zero means $LLM_TIMEOUT_SECONDS, and then 30 s.
	Timeout time.Duration
	Price   Price
	// MaxTokens bounds an answer. Zero means the provider's own limit, or 4,096 for Anthropic, which has none.
	MaxTokens int
	// Temperature is left out for a model that refuses it, and with DefaultTemperature for any.
	Temperature        float64
	DefaultTemperature bool
	// ReasoningEffort is none, minimal, low, medium, high, xhigh or max. No model takes them all. Empty means the model's default.
	ReasoningEffort string
	// ContextSize is how many tokens Ollama makes room for. Zero means its default. Other providers ignore it.
	ContextSize int
}

// Open returns the model of the settings. It makes no connection. Where $USE_MOCK_LLM is true, it returns a mock
// whatever the settings say: one that calls nobody, and marks its answers with "[mock]".
func Open(s Settings) (*Model, error) {
	mock, err := mockRequested()
	if err != nil {
		return nil, err
	}
	if mock {
		return &Model{Name: mockName, mock: true}, nil
	}
	s.Name = cmp.Or(s.Name, envvar.Text("MODEL_NAME"))
	if s.Name == "" {
		return nil, ErrNoModel
	}
	if s.Timeout == 0 {
		if s.Timeout, err = timeoutFromEnv(); err != nil {
			return nil, err
		}
	}
	if err := s.validate(); err != nil {
		return nil, err
	}

	p, name := providerOf(s.Name)
	at, err := p.locate(name, s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	llm, err := p.client(at)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return &Model{
		LLM: llm, Name: p.name + "/" + name, Price: s.Price, Timeout: s.Timeout, masker: at.masker(), Options: p.options(at, s), refused: &sync.Map{},
		extras: wire.Extras{NoTemperature: s.DefaultTemperature, Effort: strings.ToLower(s.ReasoningEffort), ContextSize: s.ContextSize},
	}, nil
}

func (s Settings) validate() error {
	for _, number := range []float64{s.Price.Input, s.Price.Output, s.Temperature, float64(s.MaxTokens), float64(s.ContextSize), s.Timeout.Seconds()} {
		if !(number >= 0) || math.IsInf(number, 0) {
			return fmt.Errorf("a price, a temperature, a limit on tokens or a timeout is %v: want a number from 0 up", number)
		}
	}
	if s.DefaultTemperature && s.Temperature != 0 {
		return errors.New("give a temperature or ask for the provider's default, not both")
	}
	efforts := []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	if s.ReasoningEffort != "" && !slices.Contains(efforts, strings.ToLower(s.ReasoningEffort)) {
		return suggest.Unknown("reasoning effort", s.ReasoningEffort, efforts)
	}
	return nil
}

func mockRequested() (bool, error) { return envvar.Flag("USE_MOCK_LLM") }

func timeoutFromEnv() (time.Duration, error) {
	const day = 24 * 60 * 60
	want := fmt.Sprintf("a number of seconds, above 0 and up to %d", day)
	return envvar.Parse("LLM_TIMEOUT_SECONDS", defaultTimeout, want, func(text string) (time.Duration, bool) {
		seconds, err := strconv.ParseFloat(text, 64)
		return time.Duration(seconds * float64(time.Second)), err == nil && seconds > 0 && seconds <= day
	})
}
