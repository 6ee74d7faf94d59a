package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/goapher/goapher/qos"
)

// A Tool is a function that an agent may call.
type Tool struct {
	Name string
	// Qos says how a failed call is retried. With none, it is not. An unsafe tool that may have happened is not called
	// again with the same arguments in that scope. Nor is any tool that has used up its attempts under qos.ExhaustedBan.
	Qos  qos.ActionQos
	Call func(ctx context.Context, args map[string]any) (any, error)
}

// An Attempt is one call of a tool, as the callbacks of a [Reflector] see it.
type Attempt struct {
	Tool string
	Args map[string]any
	// Number counts the attempts of one [Reflector.Call] from 1.
	Number int
	Result any
	// Err and Diagnosis are set for a failure.
	Err       error
	Diagnosis Diagnosis
}

type previousKey struct{}

// PreviousAttempt returns, inside a tool that is being retried, the attempt that failed, with the advice on it.
func PreviousAttempt(ctx context.Context) (Attempt, bool) {
	previous, _ := ctx.Value(previousKey{}).(Attempt)
	return previous, previous.Number > 0
}

// ErrorInResult is a [ReflectorConfig.Verify] that finds the errors which tools often return as normal results: an object,
// or its JSON, that has an "error", or "is_error": true, "success": false or "status": "error"; and text that begins
// with "Error:".
func ErrorInResult(_ context.Context, a Attempt) error {
	text, isText := a.Result.(string)
	if !isText {
		encoded, _ := json.Marshal(a.Result) // what is not JSON has no such field
		text = string(encoded)
	}
	if head := strings.TrimSpace(text); len(head) > 6 && strings.EqualFold(head[:6], "error:") {
		return errors.New(head)
	}
	if record, _ := readRecord([]byte(text)); record.errorText() != "" {
		return errors.New(record.errorText())
	}
	return nil
}
