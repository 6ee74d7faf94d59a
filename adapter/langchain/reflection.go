package langchain

import (
	"context"
	"fmt"
	"strings"

	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/internal/text/redact"
)

// reflection tells the model what was wrong with the action's latest answers. It leaves out the provider's errors,
// about which a model can do nothing.
func reflection(ctx context.Context) string {
	const shown = 3
	scope := perform.ScopeOf(ctx)
	if scope == nil || scope.Call.Past == nil {
		return ""
	}
	var mistakes []string
	var advice string
	for _, e := range scope.Call.Past.Failures {
		if e.Action == scope.Call.Action && !e.Failure.NotApplied && !e.Failure.Unknown {
			mistakes, advice = append(mistakes, redact.Line(e.Error, 2<<10)), e.Advice
		}
	}
	if mistakes == nil {
		return ""
	}
	text := "\n\nThese earlier answers of yours could not be used:\n- " + strings.Join(mistakes[max(len(mistakes)-shown, 0):], "\n- ")
	if advice != "" {
		text += "\nAdvice: " + advice
	}
	return text + "\nAnswer again, without those mistakes."
}

// withAnswer adds an answer to the error that it caused. The journal keeps errors, so the next prompt has it after a
// resume too.
func withAnswer(err error, answer any) error {
	if err == nil {
		return nil
	}
	text, ok := answer.(string)
	if !ok {
		text = jsonText(answer)
	}
	return fmt.Errorf("%w; the answer was: %s", err, redact.Line(text, 1000))
}
