package fakellm

import (
	"fmt"
	"net/http"
	"strings"
)

// A Fault is a way for a call to fail.
type Fault string

// The faults. Ollama has no quota and no key, and is sent those of a proxy in front of it.
const (
	RateLimit Fault = "rate limit"
	Overload  Fault = "overload"
	Quota     Fault = "quota"
	BadKey    Fault = "bad key" // the message repeats the key
	TooLong   Fault = "too long"
	NoModel   Fault = "no such model"
	Internal  Fault = "internal error"
	BreakOff  Fault = "break off" // a success, whose body stops half-way
	Silence   Fault = "silence"   // until the client gives up
)

// A refusal has the status, type and code that a provider documents, and the telling words of its message.
type refusal struct {
	status              int
	kind, code, message string
}

func refusals(provider string) map[Fault]refusal {
	switch provider {
	case "openai":
		return map[Fault]refusal{
			RateLimit: {429, "tokens", "rate_limit_exceeded", "Rate limit reached on tokens per min."},
			Overload:  {503, "server_error", "", "The engine is currently overloaded."},
			Quota:     {429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."},
			BadKey:    {401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided: KEY."},
			TooLong:   {400, "invalid_request_error", "context_length_exceeded", "This model's maximum context length is 128000 tokens."},
			NoModel:   {404, "invalid_request_error", "model_not_found", "The model does not exist."},
			Internal:  {500, "server_error", "", "The server had an error."},
		}
	case "anthropic":
		return map[Fault]refusal{
			RateLimit: {429, "rate_limit_error", "", "This request would exceed the rate limit for your organization."},
			Overload:  {529, "overloaded_error", "", "Overloaded"},
			Quota:     {400, "invalid_request_error", "", "Your credit balance is too low."},
			BadKey:    {401, "authentication_error", "", "invalid x-api-key KEY"},
			TooLong:   {400, "invalid_request_error", "", "prompt is too long: 210000 tokens > 200000 maximum"},
			NoModel:   {404, "not_found_error", "", "model: unknown"},
			Internal:  {500, "api_error", "", "Internal server error"},
		}
	case "gemini":
		return map[Fault]refusal{
			RateLimit: {429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerMinutePerProjectPerModel", "You exceeded your current quota."},
			Overload:  {503, "UNAVAILABLE", "", "The model is overloaded."},
			Quota:     {429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerDayPerProjectPerModel", "You exceeded your current quota."},
			BadKey:    {400, "INVALID_ARGUMENT", "", "API key not valid: KEY."},
			TooLong:   {400, "INVALID_ARGUMENT", "", "The input token count (1200000) exceeds the maximum (1048576)."},
			NoModel:   {404, "NOT_FOUND", "", "models/unknown is not found."},
			Internal:  {500, "INTERNAL", "", "An internal error has occurred."},
		}
	}
	return map[Fault]refusal{
		RateLimit: {status: 429, message: "too many requests"},
		Overload:  {status: 503, message: "server busy, please try again"},
		Quota:     {status: 402, message: "payment required"},
		BadKey:    {status: 401, message: "unauthorized"},
		TooLong:   {status: 400, message: "the input length exceeds the context length"},
		NoModel:   {status: 404, message: `model "unknown" not found, try pulling it first`},
		Internal:  {status: 500, message: "the runner has stopped"},
	}
}

func fail(w http.ResponseWriter, r *http.Request, request Request, reply Reply) {
	switch reply.Fault {
	case Silence:
		<-r.Context().Done()
		return
	case BreakOff:
		w.Header().Set("Content-Length", "1000")
		return
	}
	f := refusals(request.Provider)[reply.Fault]
	message := strings.ReplaceAll(f.message, "KEY", request.Key)
	if reply.RetryAfter > 0 && request.Provider == "gemini" {
		message += fmt.Sprintf(" Please retry in %gs.", reply.RetryAfter.Seconds())
	} else if reply.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(reply.RetryAfter.Seconds()))
	}
	send(w, f.status, envelope(request.Provider, f.kind, f.code, message))
}

func envelope(provider, kind, code, message string) any {
	switch provider {
	case "openai":
		return object{"error": object{"message": message, "type": kind, "code": code}}
	case "anthropic":
		return object{"type": "error", "error": object{"type": kind, "message": message}}
	case "gemini":
		details := []object{{"violations": []object{{"quotaId": code}}}}
		return []object{{"error": object{"message": message, "status": kind, "details": details}}}
	}
	return object{"error": message}
}
