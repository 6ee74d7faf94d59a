package langchain

import (
	"context"
	"errors"
	"fmt"

	"github.com/tmc/langchaingo/llms"

	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

// maxRounds is how often a model may answer one question.
const maxRounds = 3

// ErrDeclined means that the model found a request unclear, senseless or out of reach. The error has its reason.
var ErrDeclined = errors.New("the model declined")

func declined(reason string) error {
	return fmt.Errorf("%w: %s", ErrDeclined, redact.Text(reason, 500))
}

// A question has an answer of type T, which accept turns into a result or sends back to the model.
type question[T, Result any] struct {
	system, prompt string
	placeholder    *T // for the mock, where any T would not do
	accept         func(T) (Result, error)
}

// ask repeats the question until an answer is accepted. A model that declines is not asked again.
func (q question[T, Result]) ask(ctx context.Context, m *Model) (result Result, err error) {
	s, err := schemaOf[T]()
	if err != nil {
		return result, err
	}
	r := s.request(q.system, q.prompt)
	if q.placeholder != nil {
		r.placeholder = jsonText(q.placeholder)
	}
	for round := 1; ; round++ {
		var a answer
		err := qos.Do(ctx, retryQos(), func(ctx context.Context) (err error) {
			a, err = m.generate(ctx, r)
			return err
		})
		if err != nil {
			return result, err
		}
		value, err := decode[T](s, a.text)
		if err == nil {
			result, err = q.accept(value)
		}
		switch {
		case err == nil, errors.Is(err, ErrDeclined), ctx.Err() != nil:
			return result, err
		case round == maxRounds:
			return result, fmt.Errorf("%v gave no usable answer in %d tries; the last: %w", m, maxRounds, err)
		}
		r.say(llms.ChatMessageTypeAI, a.text)
		r.say(llms.ChatMessageTypeHuman, fmt.Sprintf("That cannot be used: %v\n\nAnswer again, in the same form.", err))
	}
}
