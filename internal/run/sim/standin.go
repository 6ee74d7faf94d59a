package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/text/suggest"
)

// Returned is what a successful attempt returns: output, with a placeholder for each produced key that it lacks.
// An outcome is as the plan assumes, and a list has one item.
func Returned(action *engine.Action, call engine.Call, output goap.State) goap.State {
	output = action.OwnKeys(call.State, output)
	for _, key := range action.Produces {
		if _, given := output[key]; !given {
			output = output.Clone()
			output[key] = placeholder(key, call.Assumes)
		}
	}
	return output
}

func placeholder(key string, assumes goap.State) any {
	switch assumed, branches := assumes[key]; {
	case assumed != nil:
		return assumed
	case branches:
		return []any{"<" + key + ">"}
	}
	return "<" + key + ">"
}

func isPlaceholder(v any) bool {
	text, _ := v.(string)
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
}

// A Choice is an outcome of an attempt that is still open.
type Choice struct {
	Key string
	// Outcome lists the values that may come. There are at least two.
	Outcome goap.Outcome
	// Usual is the one that the plan assumes, or the first where that is not among them.
	Usual any
}

// Output returns what an attempt of the present run gives when it happens: given, and for each other key that the
// action produces, its stand-in. choose decides each outcome that is left open, in the order of the keys.
func (t *Trial) Output(action *engine.Action, call engine.Call, given goap.State, choose func(Choice) any) goap.State {
	if len(action.Produces) == 0 {
		return given
	}
	output := action.OwnKeys(call.State, given).Clone()
	for _, key := range action.Produces {
		if _, fixed := output[key]; fixed {
			continue
		}
		standIn := t.standIn(action, key)
		outcome, open := standIn.(goap.Outcome)
		if standIn == nil {
			outcome, open = action.Effects[key].(goap.Outcome)
		}
		switch {
		case open:
			output[key] = t.decide(key, outcome, call, choose)
		case standIn != nil:
			output[key] = standIn
		}
	}
	return Returned(action, call, output)
}

// standIn returns the one for a key of an action, or else for the key of its template that it was made from, or nil.
func (t *Trial) standIn(action *engine.Action, key string) any {
	if own := t.present.standIns[key]; own != nil || action.Items == nil {
		return own
	}
	for _, general := range slices.Sorted(maps.Keys(t.present.standIns)) {
		if action.Items.Key(general) == key {
			return t.present.standIns[general]
		}
	}
	return nil
}

func (t *Trial) decide(key string, outcome goap.Outcome, call engine.Call, choose func(Choice) any) any {
	values, usual := outcome.Values(), placeholder(key, call.Assumes)
	if values == nil && !slices.Contains(t.present.Run.LatestGrounding().Lists, key) {
		values = t.examples(key, call)
		outcome = goap.Outcomes(values...)
	}
	if len(values) > 0 && !outcome.Allows(usual) {
		usual = values[0]
	}
	if len(values) < 2 {
		return usual
	}
	return choose(Choice{key, outcome, usual})
}

// examples returns the values that conditions tell apart, those of the goals that the run may come to included.
// The value that the plan assumes is among them.
func (t *Trial) examples(key string, call engine.Call) []any {
	g := t.present.Run.LatestGrounding()
	goals := engine.AllConditions(t.present.Run.Created.Goal...)
	for i, goal := range goals {
		goals[i] = g.Conditions(goal)
	}
	examples := g.Examples(key, call.State, goals...)
	if assumed := call.Assumes[key]; assumed != nil {
		alike := func(v any) bool { return g.Alike(key, assumed, v, goals...) }
		if i := slices.IndexFunc(examples, alike); i >= 0 {
			examples[i] = assumed
		} else {
			examples = append(examples, assumed)
		}
	}
	return examples
}

// AddStandIns adds the instances for the lists in a state and among the stand-ins. It refuses a stand-in for a key
// that no action produces and no form has, and one that its action could not return.
func (n *Names) AddStandIns(state, standIns goap.State) error {
	if err := n.AddLists(state, standIns); err != nil || len(standIns) == 0 {
		return err
	}
	produced, inForms := map[string][]any{}, map[string]bool{}
	note := func(effects goap.Effects) {
		for key, effect := range effects {
			switch effect.(type) {
			case goap.Output, goap.Outcome:
				produced[key] = append(produced[key], effect)
			}
		}
	}
	for i := range n.actions {
		note(n.actions[i].Effects)
		for _, key := range FormKeys(n.actions[i].Approval.Inputs) {
			inForms[key] = true
		}
	}
	for _, in := range n.allInstances() {
		note(in.Effects)
	}
	for _, key := range slices.Sorted(maps.Keys(standIns)) {
		_, open := standIns[key].(goap.Outcome)
		switch step, _ := keypath.Template(key, n.steps); {
		case produced[key] != nil, n.underUnknownList(key, state, standIns):
		case inForms[key] && open:
			return fmt.Errorf("%q: the stand-in for a key of a form is one value", key)
		case step != nil:
			continue
		case !inForms[key]:
			return suggest.Unknown("produced key or outcome", key, slices.AppendSeq(slices.Collect(maps.Keys(produced)), maps.Keys(inForms)))
		}
		if err := checkStandIn(standIns[key], produced[key]); err != nil {
			return fmt.Errorf("%q: %w", key, err)
		}
	}
	others := standIns.Clone()
	maps.DeleteFunc(others, func(key string, _ any) bool { return produced[key] != nil })
	for _, step := range slices.Sorted(maps.Keys(n.steps)) {
		if err := n.below(n.steps[step]).AddStandIns(nil, standInsBelow(others, step)); err != nil {
			return fmt.Errorf("in the sub-goal of %s: %w", step, err)
		}
	}
	return nil
}

// underUnknownList reports whether a key may be that of an item, in a list that neither state has.
func (n *Names) underUnknownList(key string, state, standIns goap.State) bool {
	for _, template := range n.templates {
		for _, v := range template.ForEach {
			if state[v.List] == nil && standIns[v.List] == nil && strings.HasPrefix(key, v.List+".") {
				return true
			}
		}
	}
	return false
}

func checkStandIn(standIn any, effects []any) error {
	if standIn == nil {
		return nil // as if there were none
	}
	values := []any{standIn}
	if outcome, open := standIn.(goap.Outcome); open {
		_, err := goap.NewPlanner([]goap.ActionSpec{{Name: "stand-in", Effects: goap.Effects{"key": outcome}}})
		if wrong, ok := errors.AsType[*goap.DefinitionError](err); ok {
			return wrong.Err
		}
		values = outcome.Values()
	}
	for _, effect := range effects {
		outcome, open := effect.(goap.Outcome)
		for _, v := range values {
			if open && !outcome.Allows(v) {
				return fmt.Errorf("%v is not one of %v", value.Of(v), outcome)
			}
		}
	}
	return nil
}
