package goap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/value"
)

// translator checks each ActionSpec, and hands what is valid to the compiler.
type translator struct {
	*compile.Builder
	validator
	payloads []payloadEffect
	entries  []entry // a buffer
}

type entry struct {
	key   string
	value any
}

// payloadEffect is an effect that writes what is not a scalar.
type payloadEffect struct {
	action int
	entry
}

// NewPlanner checks and compiles the actions, in time close to linear in their
// size. The planner keeps no reference to the slice or its maps.
//
// The error, if any, joins a [*DefinitionError] for every mistake.
func NewPlanner(actions []ActionSpec) (*Planner, error) {
	type named struct {
		name  string
		index int
	}
	order := make([]named, len(actions))
	var needs, effects int
	for i := range actions {
		order[i] = named{actions[i].Name, i}
		needs, effects = needs+len(actions[i].Preconditions), effects+len(actions[i].Effects)
	}
	slices.SortFunc(order, func(a, b named) int { return cmp.Or(cmp.Compare(a.name, b.name), a.index-b.index) })

	p := &Planner{}
	t := translator{Builder: compile.NewBuilder(len(actions), needs, effects), validator: validator{specs: actions}}
	for i, o := range order {
		if i > 0 && o.name != "" && o.name == order[i-1].name {
			t.check(o.index, "Name", "", errors.New("another action has the same name"))
		}
		t.fields(o.index)
		t.action(o.index)
		if f := actions[o.index].CostFunc; f != nil {
			p.costFuncs = append(p.costFuncs, costFunc{i, f})
		}
	}
	for _, e := range t.payloads {
		if t.Compares(e.key) {
			t.check(e.action, "Effects", e.key, fmt.Errorf(
				"a %T cannot be compared, but a precondition compares this key: write a scalar, or only ask that it is present", e.value))
		}
	}
	if err := t.err(); err != nil {
		return nil, err
	}
	p.domain = t.Domain()
	return p, nil
}

func (t *translator) action(index int) {
	spec := &t.specs[index]
	for _, e := range t.sorted(spec.Preconditions) {
		if t.check(index, "Preconditions", e.key, validateCondition(e.value)) {
			t.Require(e.key, newCondition(e.value))
		}
	}
	for _, e := range t.sorted(spec.Effects) {
		if !t.check(index, "Effects", e.key, validateEffect(e.value)) {
			continue
		}
		if increment, ok := e.value.(Increment); ok {
			t.Add(e.key, increment.add)
			continue
		}
		v := valueOf(e.value)
		t.Assign(e.key, v)
		if v.Kind == value.KindPayload {
			t.payloads = append(t.payloads, payloadEffect{index, e})
		}
	}
	once := !spec.Repeatable && spec.Qos.Unsafe()
	t.EndAction(compile.Action{Name: spec.Name, Cost: spec.Cost, Dynamic: spec.CostFunc != nil, Once: once}, spec.Uses)
}

// sorted returns the entries of m, which are valid until the next call.
func (t *translator) sorted(m map[string]any) []entry {
	t.entries = t.entries[:0]
	for key, v := range m {
		t.entries = append(t.entries, entry{key, v})
	}
	slices.SortFunc(t.entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	return t.entries
}
