package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/value"
)

// Bounded returns d with the same actions, each with the precondition that keeps a counter that it adds to from 0 to
// its capacity. It refuses an action that sets a counter beyond that.
func (d *Domain) Bounded(capacity map[string]float64) (*Domain, error) {
	var size int
	for i := range d.Actions {
		size += len(d.Actions[i].Needs) + len(d.Actions[i].Effects)
	}
	b := NewBuilder(len(d.Actions), size, size)
	var needs []Subgoal
	for _, a := range d.Actions {
		needs = needs[:0]
		for _, t := range a.Needs {
			needs = append(needs, Subgoal{d.Tests[t].Condition, d.Keys[d.Tests[t].Key].Name})
		}
		for _, e := range a.Effects {
			key := &d.Keys[e.Key]
			switch limit, bounded := capacity[key.Name]; {
			case !bounded:
			case e.Add:
				needs = withGuard(needs, key.Name, guard(key.Adds[e.Index].Increment, limit))
			case !within(key.Values[e.Index].Value, limit):
				return nil, fmt.Errorf("action %q sets %q to %v, but its capacity keeps it from 0 to %v", a.Name, key.Name, key.Values[e.Index].Value, limit)
			}
		}
		for _, need := range needs {
			b.Require(need.Key, need.Condition)
		}
		for _, e := range a.Effects {
			if key := &d.Keys[e.Key]; e.Add {
				b.Add(key.Name, key.Adds[e.Index].Increment)
			} else {
				b.Assign(key.Name, key.Values[e.Index].Value)
			}
		}
		b.EndAction(a, nil)
	}
	b.domain.byName, b.domain.Capacity = d.byName, maps.Clone(capacity)
	return b.Domain(), nil
}

func within(v value.Value, limit float64) bool {
	return v.Kind == value.KindOutput || v.Numeric() && 0 <= v.Num.Float && v.Num.Float <= limit
}

// guard returns what a counter must meet for an addition to leave it within its capacity. It is empty where the
// addition's own limit sees to that.
func guard(add value.Increment, limit float64) value.Predicate {
	switch {
	case add.Delta > 0 && (!add.HasCeiling || add.Ceiling > limit):
		return value.Bound(value.PartLte, value.DecimalSum(limit, -add.Delta))
	case add.Delta < 0 && (!add.HasFloor || add.Floor < 0):
		return value.Bound(value.PartGte, -add.Delta)
	}
	return value.Predicate{}
}

// withGuard adds a condition to needs, which are in the order of their keys.
func withGuard(needs []Subgoal, key string, guard value.Predicate) []Subgoal {
	if guard.Parts == 0 {
		return needs
	}
	i, tested := slices.BinarySearchFunc(needs, key, func(need Subgoal, key string) int { return strings.Compare(need.Key, key) })
	if !tested {
		return slices.Insert(needs, i, Subgoal{value.Condition{Predicate: &guard}, key})
	}
	needs[i].Condition = value.Condition{Predicate: new(needs[i].AsPredicate().And(guard))}
	return needs
}
