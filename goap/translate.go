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
	// open says that it has met what can be compiled only for a given state.
	open bool
}

type entry struct {
	key   string
	value any
}

// payloadEffect is an effect that writes what is not a scalar.
type payloadEffect struct {
	index int
	name  string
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
	t := translator{Builder: compile.NewBuilder(len(actions), needs, effects)}
	for i, o := range order {
		spec := &actions[o.index]
		t.begin(o.index, spec)
		if i > 0 && o.name != "" && o.name == order[i-1].name {
			t.check("Name", "", errors.New("another action has the same name"))
		}
		t.fields(spec)
		t.action(spec, 1)
		t.open = t.open || len(spec.ForEach) > 0 || spec.CostKey != "" || len(spec.UsesKeys)+len(spec.CostKeys) > 0
		if spec.CostFunc != nil {
			p.costFuncs = append(p.costFuncs, costFunc{i, spec.CostFunc})
		}
	}
	if t.open {
		t.openActions(actions)
	}
	if err := t.finish(); err != nil {
		return nil, err
	}
	if !t.open {
		p.domain = t.Domain()
		p.timings = timingsOf(len(order), func(i int) *ActionSpec { return &actions[order[i].index] })
		return p, nil
	}
	p = &Planner{open: make([]ActionSpec, len(actions))}
	for i, o := range order {
		p.open[i] = actions[o.index].clone()
	}
	return p, nil
}

// action compiles an action. What is open about it is only checked, and noted.
func (t *translator) action(spec *ActionSpec, chance float64) {
	for _, e := range t.sorted(spec.Preconditions) {
		if t.check("Preconditions", e.key, validateCondition(e.value)) {
			t.Require(e.key, newCondition(e.value))
			t.open = t.open || referencesOf(e.value) != nil
		}
	}
	for _, e := range t.sorted(spec.Effects) {
		if !t.check("Effects", e.key, validateEffect(e.value)) {
			continue
		}
		switch effect := e.value.(type) {
		case Increment:
			t.Add(e.key, effect.add)
			t.open = t.open || effect.refers
		case Outcome:
			t.open = true
		default:
			v := valueOf(effect)
			t.Assign(e.key, v)
			if v.Kind == value.KindPayload {
				t.payloads = append(t.payloads, payloadEffect{t.index, t.name, e})
			}
		}
	}
	once := !spec.Repeatable && spec.Qos.Unsafe()
	t.EndAction(compile.Action{Name: spec.Name, Cost: spec.Cost, Dynamic: spec.CostFunc != nil, Once: once, Chance: chance}, spec.Uses)
}

// finish returns all the mistakes.
func (t *translator) finish() error {
	for _, e := range t.payloads {
		if t.Compares(e.key) {
			t.index, t.name = e.index, e.name
			t.check("Effects", e.key, fmt.Errorf(
				"a %T cannot be compared, but a precondition compares this key: write a scalar, or only ask that it is present", e.value))
		}
	}
	return t.err()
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
