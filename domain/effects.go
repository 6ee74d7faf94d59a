package domain

import (
	"errors"

	"github.com/goapher/goapher/goap"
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
	add, min, max *float64
	produced      bool
	value         any
}

func computedEffect() shape[any] {
	table := newTable(
		field("add", "Adds this number, which may be negative.", number(), func(e *effectKeys, n float64) { e.add = &n }),
		field("min", "The sum goes no lower than this.", number(), func(e *effectKeys, n float64) { e.min = &n }),
		field("max", "The sum goes no higher than this.", number(), func(e *effectKeys, n float64) { e.max = &n }),
		field("produced", "The action returns a value that is unknown while planning.", boolean(),
			func(e *effectKeys, b bool) { e.produced = b }),
		field("value", "Writes this value as it is, even a mapping.", data(), func(e *effectKeys, v any) { e.value = v }),
	).either("add", "produced", "value")
	return convert(table.shape(), effectKeys.effect)
}

func (e effectKeys) effect() (any, error) {
	switch {
	case e.add != nil:
		increment := goap.Add(*e.add)
		if e.min != nil {
			increment = increment.Min(*e.min)
		}
		if e.max != nil {
			increment = increment.Max(*e.max)
		}
		return increment, nil
	case e.min != nil || e.max != nil:
		return nil, errors.New(`"min" and "max" need "add"`)
	case e.produced:
		return goap.Produced(), nil
	case e.value != nil:
		return e.value, nil
	}
	return nil, errors.New("want {add: N}, {produced: true} or {value: DATA}")
}
