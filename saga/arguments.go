package saga

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrUnclear means that an undo was not called, because its arguments are missing or ambiguous.
var ErrUnclear = errors.New("it is unclear what to undo")

// Arguments returns those of the call that undoes a step. Where it cannot tell them, the error wraps [ErrUnclear].
func (p Pair) Arguments(step Step) (args map[string]any, err error) {
	if step.Params, err = copyViaJSON(step.Params); err != nil {
		return nil, err
	}
	if step.Result, err = copyViaJSON(step.Result); err != nil {
		return nil, err
	}
	switch {
	case p.Args != nil:
		return p.Args(step)
	case p.Schema != nil:
		args, err = bySchema(step, p.Schema)
	case len(p.Params) > 0:
		args, err = byName(step, p.Params)
	default:
		args, err = byID(step, p.Mutual)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w (give the pair a Schema that fits, or Args)", ErrUnclear, err)
	}
	return args, nil
}

func (l *Log) arguments(ctx context.Context, step Step, pair Pair) (map[string]any, error) {
	args, err := pair.Arguments(step)
	if err != nil && pair.Args == nil && l.cfg.Extract != nil {
		return l.cfg.Extract(ctx, step, pair)
	}
	return args, err
}

func bySchema(step Step, schema map[string]string) (map[string]any, error) {
	args := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema)) {
		p, err := parsePath(schema[name])
		if err == nil {
			args[name], err = p.follow(step)
		}
		if err != nil {
			return nil, err
		}
	}
	return args, nil
}

// byName finds each argument under its own name. Failing that, an id may be the one plain "id" of the result.
func byName(step Step, names []string) (map[string]any, error) {
	args, plainTaken := map[string]any{}, false
	result, params := fieldsOf(step.Result), fieldsOf(step.Params)
	for _, name := range names {
		found := named(result, name)
		if len(found) == 0 {
			found = named(params, name)
		}
		if len(found) == 0 && isID(name) && !plainTaken {
			found, plainTaken = slices.DeleteFunc(freshFields(step), func(f field) bool { return !strings.EqualFold(f.path, ".id") }), true
		}
		f, err := only(found, name)
		if err != nil {
			return nil, err
		}
		args[name] = f.value
	}
	return args, nil
}

func named(fields []field, name string) []field {
	want := words(name)
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !slices.Equal(words(f.name), want) })
}

// byID takes the one id that the call returned and was not given.
func byID(step Step, mutual bool) (map[string]any, error) {
	ids := slices.DeleteFunc(freshFields(step), func(f field) bool { return !isID(f.name) })
	if len(ids) == 0 && mutual {
		return step.Params, nil
	}
	f, err := only(ids, "id")
	return map[string]any{f.name: f.value}, err
}

// only returns the first of fields, provided that all have the same value.
func only(fields []field, what string) (field, error) {
	if len(fields) == 0 {
		return field{}, fmt.Errorf("the call returned no %s", what)
	}
	for _, f := range fields {
		if f.text != fields[0].text {
			return field{}, fmt.Errorf("the %s could be %s or %s", what, strings.TrimPrefix(fields[0].path, "."), strings.TrimPrefix(f.path, "."))
		}
	}
	return fields[0], nil
}
