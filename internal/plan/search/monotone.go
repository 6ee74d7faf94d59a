package search

import (
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// monotone reports whether every relaxed plan of t is a real one: all effects
// on a variable agree, and no test that they undo matters. A test that is only
// undone by actions which do nothing else, as in "if not done, do it", does not.
func monotone(t *task.Task) bool {
	if t.Wide() {
		return false
	}
	written := slices.Clone(t.Start)
	for i := range t.Actions {
		for _, e := range t.Actions[i].Effects {
			if e.Map != nil || e.Val == t.Start[e.Var] || written[e.Var] != t.Start[e.Var] && written[e.Var] != e.Val {
				return false
			}
			written[e.Var] = e.Val
		}
	}
	undone := func(i int32) bool { return !t.Tests[i].Passes(written[t.Tests[i].Var]) }
	for i := range t.Actions {
		a := &t.Actions[i]
		for _, test := range a.Needs {
			if undone(test) && (len(a.Effects) > 1 || a.Effects[0].Var != t.Tests[test].Var) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(t.Goal, undone)
}
