package landmark

import (
	"math/bits"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// labels has for each test a row of bits: the tests that pass before it first does, and itself. The zero value knows of none.
type labels struct {
	words int
	rows  []uint64
}

func (l labels) row(test int32) []uint64 { return l.rows[int(test)*l.words:][:l.words] }

// propagate finds the labels where nothing is ever undone. A test's is what those of all its achievers have in common,
// and an action's is the union of those of its needs.
func propagate(t *task.Task, meter *work.Meter) labels {
	words := (len(t.Tests) + 63) / 64
	if words*len(t.Tests) > maxWords {
		return labels{}
	}
	l := labels{words, make([]uint64, words*len(t.Tests))}
	reached, queued := make([]bool, len(t.Tests)), make([]bool, len(t.Actions))
	consumers, union := t.Consumers(), make([]uint64, words)
	var queue []int32
	wake := func(a int32) {
		if !queued[a] && !slices.ContainsFunc(t.Actions[a].Needs, func(test int32) bool { return !reached[test] }) {
			queued[a], queue = true, append(queue, a)
		}
	}
	for test := range int32(len(t.Tests)) {
		if reached[test] = t.Initially(test) || t.Assumed(test); reached[test] {
			l.row(test)[test>>6] = 1 << (test & 63)
		}
	}
	for a := range int32(len(t.Actions)) {
		wake(a)
	}
	for ; len(queue) > 0 && !meter.Halted(); queue = queue[1:] {
		a := &t.Actions[queue[0]]
		queued[queue[0]] = false
		clear(union)
		for _, test := range a.Needs {
			for w, word := range l.row(test) {
				union[w] |= word
			}
		}
		for _, test := range a.Gives {
			if l.narrow(test, union, !reached[test]) {
				reached[test] = true
				for _, consumer := range consumers.At(test) {
					wake(consumer)
				}
				meter.Spend(4 * len(consumers.At(test)))
			}
		}
		meter.Spend(20 + (2+words/2)*(len(a.Needs)+len(a.Gives)))
	}
	return l
}

// narrow gives a test the label of an achiever, or what it has in common with that. It reports whether that is news.
func (l labels) narrow(test int32, label []uint64, first bool) (changed bool) {
	row := l.row(test)
	if first {
		copy(row, label)
		row[test>>6] |= 1 << (test & 63)
		return true
	}
	for w, word := range label {
		if w == int(test>>6) {
			word |= 1 << (test & 63)
		}
		changed = changed || row[w]&^word != 0
		row[w] &= word
	}
	return changed
}

// of returns the tests in a label.
func (l labels) of(test int32) (tests []int32) {
	for w, word := range l.row(test) {
		for ; word != 0; word &= word - 1 {
			tests = append(tests, int32(w<<6+bits.TrailingZeros64(word)))
		}
	}
	return tests
}

// needs reports whether one of some tests can pass only after another has.
func (l labels) needs(tests []int32, other int32) bool {
	return l.words > 0 && slices.ContainsFunc(tests, func(test int32) bool { return l.row(test)[other>>6]>>(other&63)&1 != 0 })
}
