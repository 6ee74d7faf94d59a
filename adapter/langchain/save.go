package langchain

import (
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/llm/reply"
)

// outputOf returns the keys that an answer sets.
func (s step) outputOf(answer string) (goap.State, error) {
	value, err := s.read(answer)
	if err != nil {
		return nil, err
	}
	output := goap.State{}
	if len(s.save) > 0 {
		if output, err = s.saved(value); err != nil {
			return nil, err
		}
	}
	if s.output != "" {
		output[s.output] = value
	}
	return output, nil
}

// saved looks for JSON in an answer that is text, unless all that is saved is the whole of it.
func (s step) saved(answer any) (_ goap.State, err error) {
	isField := func(path string) bool { return path != actionspec.Whole }
	if text, ok := answer.(string); ok && slices.ContainsFunc(slices.Collect(maps.Values(s.save)), isField) {
		if answer, err = reply.JSON(text); err != nil {
			return nil, err
		}
	}
	saved, err := s.save.From(asStored(goap.State{"answer": answer})["answer"])
	if err != nil {
		return nil, fmt.Errorf("the answer %w", err)
	}
	return saved, nil
}

// answerIn returns what a state has kept of the answer.
func (s step) answerIn(state goap.State, items goap.Items) any {
	if s.output != "" {
		return state[items.Key(s.output)]
	}
	kept := map[string]any{}
	for key := range s.save {
		kept[key] = state[items.Key(key)]
	}
	return kept
}
