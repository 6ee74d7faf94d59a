package goap

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/suggest"
)

// missingLists returns a hint for each list that neither the state nor an action gives. Its templates have no instances,
// so a chain from the goal may never come to it. A suggestion that is among the earlier hints is not made again.
func missingLists(actions []ActionSpec, state State, earlier []string) []string {
	var hints []string
	for _, list := range listsOf(actions) {
		if state[list] != nil || slices.ContainsFunc(actions, func(a ActionSpec) bool { return a.Effects[list] != nil }) {
			continue
		}
		var templates []string
		known := slices.Collect(maps.Keys(state))
		for i := range actions {
			a := &actions[i]
			known = slices.AppendSeq(known, maps.Keys(a.Effects))
			if slices.ContainsFunc(a.ForEach, func(v Variable) bool { return v.List == list }) {
				templates = append(templates, a.Name)
			}
		}
		hint := fmt.Sprintf("%s %s for each item of the list %q, which is missing",
			phrase.List(templates), phrase.Agree(templates, "is", "are"), list)
		if near, ok := suggest.Match(list, slices.DeleteFunc(known, func(key string) bool { return key == list })); ok {
			suggestion := fmt.Sprintf(": did you mean %q?", near)
			if !slices.ContainsFunc(earlier, func(hint string) bool { return strings.HasSuffix(hint, suggestion) }) {
				hint += suggestion
			}
		}
		hints = append(hints, hint)
	}
	return hints
}
