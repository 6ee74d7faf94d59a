package recovery

import (
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrLimit means that a tool has failed more often in a row than [ReflectorConfig.MaxFailures] allows.
	ErrLimit = errors.New("it has failed too often")
	// ErrUnknownTool means that there is no tool of the name that was called.
	ErrUnknownTool = errors.New("there is no such tool")
	// ErrInDoubt means that an unsafe call was not made, because the same call may have happened already.
	ErrInDoubt = errors.New("the same call may have happened already")

	errBanned = errors.New("the same call has used up its attempts")
)

// A ToolError is a failed call that the agent can recover from. Give it Message in place of the tool's result.
type ToolError struct {
	Tool      string
	Err       error
	Diagnosis Diagnosis
	// Failures counts the tool's failed calls in a row, in this scope.
	Failures int
	// Stop says that the tool is past its limit, and is not being called.
	Stop bool
	// Message says what went wrong and what to do differently, with the [Summary] of the scope.
	Message string
}

func (e *ToolError) Error() string { return fmt.Sprintf("%s: %v", e.Tool, e.Err) }
func (e *ToolError) Unwrap() error { return e.Err }

func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}
