package goap

import (
	"errors"
	"fmt"

	"github.com/goapher/goapher/internal/plan/value"
)

// Effects say what an action does to a [State]. Each value is an [Increment],
// an [Output], an [Outcome], or a literal to write; nil removes the key. A literal that is
// not a scalar is payload, which only [Present] can ask for.
type Effects map[string]any

// Output is the effect that [Produced] returns, and the placeholder that stands
// for the produced value in a predicted state.
type Output struct{}

// Produced returns the effect of an action that writes a value which is unknown
// while planning. Afterwards the key meets [Present], and no other condition.
func Produced() Output { return Output{} }

// String returns the effect as it is written in a domain file.
func (Output) String() string { return "{produced: true}" }

// MarshalJSON returns the effect as it is written in a domain file.
func (Output) MarshalJSON() ([]byte, error) { return []byte(`{"produced":true}`), nil }

// Changes returns the keys that e writes in s, with their new values; a removed
// key has the value nil, and produced keys and outcomes are left out. A sum keeps the Go type
// of the number in s if it fits, and is otherwise an int if whole, or a float64.
func (e Effects) Changes(s State) State {
	changes := make(State, len(e))
	for key, effect := range e {
		switch effect := effect.(type) {
		case Output, Outcome:
			continue
		case Increment:
			changes[key] = effect.in(s).resolve(s[key])
		default:
			changes[key] = effect
		}
	}
	return changes
}

// Predict changes s, which must not be nil, as the planner expects the action
// to. A produced key or an outcome gets the [Output] placeholder.
func (e Effects) Predict(s State) {
	for key, effect := range e { // the sums first, since they may refer to keys that the rest changes
		if i, ok := effect.(Increment); ok {
			s[key] = i.in(s).resolve(s[key])
		}
	}
	for key, effect := range e {
		switch effect.(type) {
		case Increment:
		case nil:
			delete(s, key)
		case Outcome:
			s[key] = Output{}
		default:
			s[key] = effect
		}
	}
}

func validateEffect(effect any) error {
	switch effect := effect.(type) {
	case bool, string:
		return nil
	case Increment:
		return effect.validate()
	case Outcome:
		return effect.validate()
	case Predicate:
		return fmt.Errorf("%v is a condition, not an effect", effect)
	}
	if valueOf(effect).Kind == value.KindNaN {
		return errors.New("NaN cannot be compared")
	}
	return nil
}
