package langchain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/redact"
	"github.com/tmc/langchaingo/llms"
)

var (
	errEmpty    = errors.New("the answer is empty")
	errCutOff   = errors.New("the answer was cut off at the limit on its tokens")
	errWithheld = errors.New("the model refused, or the provider's filter withheld the answer")
)

// replyMetadata is what langchaingo's clients drop from a reply with the status 200, in any provider's protocol.
// It is empty for a client that was not given [HTTPClient].
type replyMetadata struct {
	// Error is a failure that a gateway, or Ollama, met after it had sent the status.
	Error json.RawMessage

	// Of Ollama, whose reply is a stream of these.
	Done       *bool
	DoneReason string `json:"done_reason"`

	// Of Anthropic. Its client passes a tool's input through float64, and gives nothing at all for an empty answer.
	StopReason string `json:"stop_reason"`
	Content    []struct {
		ID    string
		Input json.RawMessage
	}
	Usage map[string]any

	// Of OpenAI.
	Choices []struct{ Message struct{ Refusal string } }

	body []byte
	// invalid says that the status was one that can blame a field of the request.
	invalid bool
}

func parseMetadata(body []byte) (r replyMetadata) {
	for decoder := json.NewDecoder(bytes.NewReader(body)); ; {
		// A field of another type is passed over. What is no JSON at all is for the client to report.
		if err := decoder.Decode(&r); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
			return r
		}
	}
}

func (r replyMetadata) failed() bool {
	return !slices.Contains([]string{"", "null", "false", `""`, "{}"}, string(r.Error))
}

// status returns the HTTP status that the error stands for, if it names one.
func (r replyMetadata) status() int {
	var inner struct{ Code int }
	if json.Unmarshal(r.Error, &inner) != nil || inner.Code < 400 || inner.Code > 599 {
		return 0
	}
	return inner.Code
}

// truncationError returns an error for a stream that lacks its end.
func (r replyMetadata) truncationError() error {
	if r.Done != nil && !*r.Done && !r.failed() {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// checkAnswer returns why an answer must not be used, whatever text it has.
func (r replyMetadata) checkAnswer(choices []*llms.ContentChoice) error {
	for _, choice := range r.Choices {
		if choice.Message.Refusal != "" {
			return fmt.Errorf("%w: %s", errWithheld, redact.Line(choice.Message.Refusal, 500))
		}
	}
	reason := cmp.Or(r.DoneReason, r.StopReason)
	if len(choices) > 0 { // each has the reason of the whole call
		reason = cmp.Or(choices[0].StopReason, reason)
	}
	switch {
	case reason == "length", reason == "max_tokens", reason == "model_context_window_exceeded":
		return errCutOff
	case reason == "refusal", strings.HasPrefix(reason, "content_filter"):
		return errWithheld
	}
	return nil
}

// withRawArguments returns a call with its arguments as the model wrote them: an id may have more digits than a float64.
func (r replyMetadata) withRawArguments(call llms.ToolCall) llms.ToolCall {
	for _, block := range r.Content {
		if block.ID == call.ID && block.Input != nil && call.FunctionCall != nil {
			call.FunctionCall = &llms.FunctionCall{Name: call.FunctionCall.Name, Arguments: string(block.Input)}
		}
	}
	return call
}
