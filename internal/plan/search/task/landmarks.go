package task

import "slices"

// Landmarks returns tests that pass at some time in every plan which has no banned
// action and passes the given tests: those, and then whatever all the ways to one
// of them need, nearest first.
func (t *Task) Landmarks(given []int32, achievers Index, banned []bool) []int32 {
	found, known := make([]int32, 0, len(given)), make([]bool, len(t.Tests))
	add := func(tests []int32) {
		for _, test := range tests {
			if !known[test] {
				known[test], found = true, append(found, test)
			}
		}
	}
	add(given)
	var common []int32
	for i := 0; i < len(found); i++ { //nolint:intrange // The list grows.
		if !t.Initially(found[i]) {
			common = t.CommonNeeds(achievers.At(found[i]), banned, common)
			add(common)
		}
	}
	return found
}

// CommonNeeds appends to out[:0] the tests that all of the actions need, but for
// the banned ones, if any.
func (t *Task) CommonNeeds(actions []int32, banned []bool, out []int32) []int32 {
	out, first := out[:0], true
	for _, a := range actions {
		switch needs := t.Actions[a].Needs; {
		case banned != nil && banned[a]:
		case first:
			out, first = append(out, needs...), false
		case len(out) == 0:
			return out
		case !slices.Equal(out, needs):
			out = slices.DeleteFunc(out, func(test int32) bool { return !slices.Contains(needs, test) })
		}
	}
	return out
}
