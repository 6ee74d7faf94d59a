package tune

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/run/sim"
)

// FittedChances is an outcome of an action, with the chances that its recorded steps bear out.
type FittedChances struct {
	Action, Key string
	Outcome     goap.Outcome
	// Steps is how many they rest on.
	Steps int
}

// fitChances counts the values of each outcome that lists them, in the order of action and key.
func fitChances(actions []goap.ActionSpec, entries []event.Entry) (fitted []FittedChances) {
	type outcome struct{ action, key string }
	names, counts, seen := sim.NewNames(actions), map[outcome]map[value.Value]int{}, map[place]bool{}
	for _, entry := range entries {
		e, completed := entry.Event.(event.Completed)
		action := names.Declared(e.Action)
		if !completed || action == nil || seen[placeOf(entry)] || names.Owner(e.Action) != "" {
			continue
		}
		seen[placeOf(entry)] = true
		for _, found := range e.Found {
			o := outcome{action.Name, declaredKey(action, found)}
			if counts[o] == nil {
				counts[o] = map[value.Value]int{}
			}
			counts[o][value.Of(e.Changes[found])]++
		}
	}
	for o, count := range counts {
		if declared, ok := names.Declared(o.action).Effects[o.key].(goap.Outcome); ok {
			if chances, steps := estimateChances(declared, count); steps > 0 {
				fitted = append(fitted, FittedChances{o.action, o.key, chances, steps})
			}
		}
	}
	slices.SortFunc(fitted, func(a, b FittedChances) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Key, b.Key))
	})
	return fitted
}

// declaredKey returns the outcome of an action that a key of one of its steps stands for, or "". In a template's key, a
// variable stands for any item of its list.
func declaredKey(action *goap.ActionSpec, found string) string {
	for _, key := range slices.Sorted(maps.Keys(action.Effects)) {
		if _, isOutcome := action.Effects[key].(goap.Outcome); isOutcome && standsFor(strings.Split(key, "."), found, action.ForEach) {
			return key
		}
	}
	return ""
}

func standsFor(parts []string, key string, variables []goap.Variable) bool {
	i := slices.IndexFunc(variables, func(v goap.Variable) bool { return v.Name == parts[0] })
	if i < 0 {
		rest, found := strings.CutPrefix(key+".", parts[0]+".")
		return found && (len(parts) == 1 && rest == "" || len(parts) > 1 && standsFor(parts[1:], strings.TrimSuffix(rest, "."), variables))
	}
	rest, found := strings.CutPrefix(key, variables[i].List+".")
	for found && len(parts) > 1 { // an id may have dots
		if _, rest, found = strings.Cut(rest, "."); found && standsFor(parts[1:], rest, variables) {
			return true
		}
	}
	return found
}

// estimateChances adds one step to those counted, shared out as declared. So a value that has not come yet stays possible.
func estimateChances(declared goap.Outcome, counts map[value.Value]int) (_ goap.Outcome, steps int) {
	values, chances := declared.Values(), map[any]float64{}
	for _, v := range values {
		steps += counts[value.Of(v)]
	}
	if steps == 0 {
		return declared, 0
	}
	likeliest, sum := values[0], 0.0
	for _, v := range values {
		prior, given := declared.Chance(v)
		if !given {
			prior = 1 / float64(len(values))
		}
		const digits = 1e4
		chances[v] = math.Ceil((float64(counts[value.Of(v)])+prior)/float64(steps+1)*digits) / digits
		if sum = value.DecimalSum(sum, chances[v]); chances[v] > chances[likeliest] {
			likeliest = v
		}
	}
	chances[likeliest] = value.DecimalSum(chances[likeliest], value.DecimalSum(1, -sum))
	return goap.Chances(chances), steps
}

// WithChances returns the actions with the fitted outcomes in place of their own.
func (f Fitted) WithChances(actions []goap.ActionSpec) []goap.ActionSpec {
	actions = slices.Clone(actions)
	for _, c := range f.Chances {
		if i := slices.IndexFunc(actions, func(a goap.ActionSpec) bool { return a.Name == c.Action }); i >= 0 {
			actions[i].Effects = maps.Clone(actions[i].Effects)
			actions[i].Effects[c.Key] = c.Outcome
		}
	}
	return actions
}
