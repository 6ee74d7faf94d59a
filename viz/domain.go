package viz

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/plan/plantext"
	"github.com/goapher/goapher/internal/text/printable"
)

// Domain draws actions and the keys that join them: an arrow leads from each action to the keys that it writes, and
// from each key to the actions and goals that ask for it. Keys that the state sets are marked. The goal may be nil.
func Domain(actions []goap.ActionSpec, state goap.State, goal goals.Goal) *Diagram {
	b := domainBuilder{Diagram: &Diagram{tall: true}, state: state, keys: map[string]int{}}
	for _, a := range actions {
		b.addAction(a)
	}
	if goal != nil {
		for _, g := range slices.Concat(goal.Stages()...) {
			b.addGoal(goalNode(g), g.Conditions)
			for _, soft := range g.Soft {
				b.addGoal(node{label: "soft goal", detail: "weight " + printable.Amount(soft.Weight), look: neutral()}, soft.Conditions)
			}
		}
	}
	return b.Diagram
}

func goalNode(g goals.GoalSpec) node {
	n := node{label: "goal", detail: g.Name, look: succeeded()}
	if g.Fallback {
		n.label, n.look = "fallback goal", doubtful()
	}
	if g.Value > 0 {
		n.detail = strings.TrimPrefix(n.detail+", worth "+printable.Amount(g.Value), ", ")
	}
	return n
}

type domainBuilder struct {
	*Diagram
	state goap.State
	keys  map[string]int // nodes
}

func (b domainBuilder) addAction(a goap.ActionSpec) {
	a = withWildcards(a)
	traits := traits(a)
	at := b.add(node{label: a.Name, detail: traits, look: neutral()})
	b.text = append(b.text, a.Name+" ("+traits+")")
	b.needs(at, a.Preconditions)
	for _, key := range slices.Sorted(maps.Keys(a.Effects)) {
		b.link(at, b.key(key), valueLabel(a.Effects[key]))
	}
	b.describe("gives", a.Effects)
}

// withWildcards writes a template's keys as a goal does, so that both lead to one node: hosts.*.done for host.done.
func withWildcards(a goap.ActionSpec) goap.ActionSpec {
	every := goap.Items{}
	for _, v := range a.ForEach {
		every[v.Name] = goap.Item{Key: v.List + "." + keypath.Every}
	}
	a.PerItem = nil
	if in, err := a.Instance(every); err == nil {
		a.Preconditions, a.Effects, a.CostKey, a.Await = in.Preconditions, in.Effects, in.CostKey, in.Await
	}
	return a
}

func (b domainBuilder) addGoal(n node, conditions goap.Conditions) {
	n.form = milestoneForm
	b.text = append(b.text, n.label+" "+n.detail)
	b.needs(b.add(n), conditions)
}

func (b domainBuilder) needs(at int, conditions goap.Conditions) {
	for _, key := range slices.Sorted(maps.Keys(conditions)) {
		b.link(b.key(key), at, valueLabel(conditions[key]))
	}
	b.describe("needs", conditions)
}

// key returns the node of a key, which it adds at the first use.
func (b domainBuilder) key(name string) int {
	at, ok := b.keys[name]
	if !ok {
		n := node{label: name, form: factForm, look: neutral()}
		if value := b.state[name]; value != nil {
			n.detail, n.look = "starts as "+valueText(value), marked()
		}
		at = b.add(n)
		b.keys[name] = at
	}
	return at
}

func (b domainBuilder) describe(verb string, values map[string]any) {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if label := valueLabel(values[key]); label != "" {
			key += " (" + caption(label) + ")"
		}
		parts = append(parts, key)
	}
	if len(parts) > 0 {
		b.text = append(b.text, "  "+verb+" "+strings.Join(parts, ", "))
	}
}

func traits(a goap.ActionSpec) string {
	traits := []string{"cost " + printable.Amount(a.Cost)}
	if a.CostFunc != nil {
		traits[0] = "cost varies"
	} else if a.CostKey != "" {
		traits[0] = "costs " + a.CostKey
	}
	for _, v := range a.ForEach {
		traits = append(traits, "for each of "+v.List)
	}
	switch {
	case a.Qos.Unsafe() && a.Qos.Strict:
		traits = append(traits, "at most once")
	case a.Qos.MaxAttempts > 1:
		traits = append(traits, fmt.Sprintf("%d attempts", a.Qos.MaxAttempts))
	case a.Qos.Unsafe():
		traits = append(traits, "fire once")
	}
	traits = append(traits, plantext.Waits(&a)...)
	if a.Undoable() {
		traits = append(traits, "undoable")
	}
	return strings.Join(traits, ", ")
}

// valueLabel leaves true unsaid, since most conditions and effects are that.
func valueLabel(value any) string {
	if is, _ := value.(bool); is {
		return ""
	}
	return valueText(value)
}

func valueText(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%q", v)
	case goap.Output:
		return "produced"
	case goap.Predicate, goap.Increment, goap.Outcome:
		text := fmt.Sprint(v)
		return strings.TrimSuffix(text[1:len(text)-1], ": true") // without its braces
	case []any:
		return "a list of " + printable.Count(len(v), "item")
	}
	return fmt.Sprint(value)
}
