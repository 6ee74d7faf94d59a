package langchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/internal/action/httprecord"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/recovery"
)

// A provider's refusals, for errors.Is. After each of them nothing has happened. The first two are retried, no sooner
// than the provider asks. The others are permanent, so a run turns to another action.
var (
	ErrRateLimit      = errors.New("rate limit")
	ErrOverloaded     = errors.New("overloaded")
	ErrQuota          = errors.New("quota exhausted")
	ErrBadKey         = errors.New("bad key")
	ErrContextTooLong = errors.New("context too long")
)

var (
	statusInText = regexp.MustCompile(`(?:status code:?|Error) ([45]\d\d)\b`)
	waitInText   = regexp.MustCompile(`(?i)(?:(?:try again|retry) in |"retryDelay":\s*")((?:[\d.]+(?:ms|s|m|h))+)`)
)

// classifyError returns a call's error with its classes, and without the key. It keeps nothing else of the client's own
// error, whose text may hold that key.
func (m *Model) classifyError(ctx context.Context, err error, recorded httprecord.Record, r replyMetadata) error {
	if recorded.ConnErr != nil {
		return fmt.Errorf("%v: %w", m, recorded.ConnErr)
	}
	var status int
	var evidence, message string
	switch {
	case recorded.Status != nil:
		status, evidence = recorded.Status.StatusCode, string(recorded.Body)
		message = strings.TrimSuffix(recorded.Status.Error()+": "+messageIn(recorded.Body), ": ")
	case r.failed():
		evidence = `{"error":` + string(r.Error) + "}"
		status, message = r.status(), messageIn([]byte(evidence))
	default: // a reply that could not be read, or a client without HTTPClient
		evidence, message = err.Error(), err.Error()
		if found := statusInText.FindStringSubmatch(evidence); found != nil {
			status, _ = strconv.Atoi(found[1])
		}
	}
	message = redact.Text(m.masker.Text(message), 1000)

	failure, refusal := qos.Classify(&qos.HTTPError{StatusCode: status}), refusalOf(ctx, status, evidence)
	switch {
	case errors.Is(refusal, ErrRateLimit), errors.Is(refusal, ErrOverloaded):
		failure = qos.Failure{NotApplied: true, RetryAfter: retryAfter(recorded, evidence)}
	case refusal != nil, status >= 300 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		failure = qos.Failure{NotApplied: true, Permanent: true}
	case status == 0 && recorded.Served: // it may have been billed, and is no mistake of the model's
		failure = qos.Failure{Unknown: true}
	case status == 0:
		failure = qos.Classify(err)
	}
	if refusal == nil {
		return failure.Mark(fmt.Errorf("%v: %s", m, message))
	}
	return failure.Mark(fmt.Errorf("%v: %w: %s", m, refusal, message))
}

// refusalOf goes by the words first, since OpenAI answers 429 and Anthropic 400 where the money has run out.
func refusalOf(ctx context.Context, status int, evidence string) error {
	if recoverer, err := recovery.New(recovery.Config{}); err == nil {
		if d := recoverer.Diagnose(ctx, recovery.Failure{Err: errors.New(evidence)}); d.Method == recovery.ByRegexp {
			switch d.Matches[0].ID {
			case "llm-rate-limit":
				return ErrRateLimit
			case "model-overloaded":
				return ErrOverloaded
			case "quota-exhausted", "quota-exceeded", "no-credit":
				return ErrQuota
			case "bad-api-key":
				return ErrBadKey
			case "context-too-long", "request-above-rate":
				return ErrContextTooLong
			}
		}
	}
	const anthropicOverloaded = 529
	return map[int]error{
		http.StatusTooManyRequests: ErrRateLimit, http.StatusServiceUnavailable: ErrOverloaded, anthropicOverloaded: ErrOverloaded,
		http.StatusPaymentRequired: ErrQuota, http.StatusUnauthorized: ErrBadKey, http.StatusRequestEntityTooLarge: ErrContextTooLong,
	}[status]
}

// retryAfter returns how long the provider asked us to stay away: in a header, or else in its message.
func retryAfter(s httprecord.Record, evidence string) time.Duration {
	if precise, err := time.ParseDuration(s.Header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(precise, 0)
	}
	if s.Status != nil && s.Status.RetryAfter != nil {
		return *s.Status.RetryAfter
	}
	var wait time.Duration
	if found := waitInText.FindStringSubmatch(evidence); found != nil {
		wait, _ = time.ParseDuration(strings.ToLower(found[1]))
	}
	return wait
}

// messageIn returns the sentence in an error's body, or else the body. Ollama has it under "error", the others one
// level further down, and Gemini wraps the whole in a list.
func messageIn(body []byte) string {
	whole := strings.TrimSpace(string(body))
	var outer struct{ Error json.RawMessage }
	_ = json.Unmarshal([]byte(strings.Trim(whole, "[]")), &outer)
	var inner struct{ Message string }
	if json.Unmarshal(outer.Error, &inner.Message) != nil {
		_ = json.Unmarshal(outer.Error, &inner)
	}
	return strings.Join(strings.Fields(cmp.Or(inner.Message, whole)), " ")
}
