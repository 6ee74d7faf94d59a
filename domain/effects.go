package domain

import (
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/text/document"
)

func effects() shape[goap.Effects] {
	plain := data()
	plain.schema = literal("").schema
	effect := forked(document.Map, computedEffect(), forked(document.List, convert(listOf(data()), asData), plain))
	return convert(mapOf(written(effect)), func(m map[string]any) (goap.Effects, error) { return m, nil })
}

func asData(items []any) (any, error) { return items, nil }

// effectKeys is an effect that is written as a mapping.
type effectKeys struct {
	increment *goap.Increment
	min, max  *float64
	produced  bool
	outcome   *goap.Outcome
	value     any
}

func computedEffect() shape[any] {
	type e = effectKeys
	subtract := func(n float64) goap.Increment { return goap.Add(-n) }
	table := newTable(
		field("add", "Adds this number, which may be negative.", orKey(number()),
			func(e *e, n operand[float64]) { e.increment = new(choose(n, goap.Add, goap.AddKey)) }),
		field("subtract", "Subtracts this number.", orKey(number()),
			func(e *e, n operand[float64]) { e.increment = new(choose(n, subtract, goap.SubtractKey)) }),
		field("min", "The sum goes no lower than this.", number(), func(e *e, n float64) { e.min = &n }),
		field("max", "The sum goes no higher than this.", number(), func(e *e, n float64) { e.max = &n }),
		field("produced", "The action returns a value that is unknown while planning.", boolean(), func(e *e, b bool) { e.produced = b }),
		field("outcomes", "The action finds the value out: a list of values, a mapping of values to chances, or any.",
			outcomeEffect(), func(e *e, o goap.Outcome) { e.outcome = &o }),
		field("value", "Writes this value as it is, even a mapping.", data(), func(e *e, v any) { e.value = v }),
	).either("add", "subtract", "produced", "outcomes", "value")
	return convert(table.shape(), effectKeys.effect)
}

func (e effectKeys) effect() (any, error) {
	switch {
	case e.increment != nil:
		increment := *e.increment
		if e.min != nil {
			increment = increment.Min(*e.min)
		}
		if e.max != nil {
			increment = increment.Max(*e.max)
		}
		return increment, nil
	case e.min != nil || e.max != nil:
		return nil, errors.New(`"min" and "max" need "add" or "subtract"`)
	case e.produced:
		return goap.Produced(), nil
	case e.outcome != nil:
		return *e.outcome, nil
	case e.value != nil:
		return e.value, nil
	}
	return nil, errors.New("want {add: N}, {subtract: N}, {produced: true}, {outcomes: [A, B]} or {value: DATA}")
}

func outcomeEffect() shape[goap.Outcome] {
	listed := convert(listOf(literal("a single value")), func(values []any) (goap.Outcome, error) { return goap.Outcomes(values...), nil })
	anything := scalar("a list of values, a mapping of values to their chances, or any", jsonschema.Schema{Const: new(any("any"))},
		func(n *document.Node) (goap.Outcome, bool) { return goap.AnyOutcome(), fold(n.Text) == "any" })
	return forked(document.Map, chances(), forked(document.List, listed, anything))
}

// chances reads a key that spells a bool or a number as one, since JSON has no other way to write it.
func chances() shape[goap.Outcome] {
	return convert(mapOf(fraction()), func(written map[string]float64) (goap.Outcome, error) {
		chances := make(map[any]float64, len(written))
		for text, chance := range written {
			if v := value.Unquoted(text); strings.EqualFold(v.Text(), text) {
				chances[v.Native()] = chance
			} else {
				chances[text] = chance
			}
		}
		return goap.Chances(chances), nil
	})
}
