package pgstore_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A ledger is the world outside the runs: a file to which the replicas and the test add lines. No fault touches it, and
// its order is the order in which things happened.
type ledger struct{ path, writer string }

// A line says that something happened to one step of an order, or to one request about it.
type line struct {
	writer, order, step string
	what                fact
}

type fact string

const (
	// called is an action's effect.
	called fact = "called"
	// voided is an inquiry. A call that comes after it has no effect, so that its answer stays true.
	voided fact = "voided"
	// held, released and cut tell that an action has stopped halfway, that it may return, and that its context has ended.
	held     fact = "held"
	released fact = "released"
	cut      fact = "cut"
	// acknowledged and refused are the replies to a request.
	acknowledged fact = "acknowledged"
	refused      fact = "refused"
)

// add is one write in append mode, which a kill cannot tear and another process cannot come between.
func (l ledger) add(order, step string, what fact) {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	must(err)
	defer file.Close()
	_, err = fmt.Fprintln(file, l.writer, order, step, what)
	must(err)
}

func (l ledger) read() lines {
	text, err := os.ReadFile(l.path)
	must(err)
	var all lines
	for row := range strings.Lines(string(text)) {
		if f := strings.Fields(row); strings.HasSuffix(row, "\n") {
			all = append(all, line{f[0], f[1], f[2], fact(f[3])})
		}
	}
	return all
}

// inquire reports whether a step has had its effect, and sees to it that it has none later.
func (l ledger) inquire(order, step string) bool {
	l.add(order, step, voided)
	return l.read().happened(order, step)
}

type lines []line

// matches takes an empty field of the pattern for any value.
func (pattern line) matches(l line) bool {
	return (pattern.writer == "" || pattern.writer == l.writer) && (pattern.order == "" || pattern.order == l.order) &&
		(pattern.step == "" || pattern.step == l.step) && (pattern.what == "" || pattern.what == l.what)
}

func (all lines) matching(pattern line) lines {
	return slices.DeleteFunc(slices.Clone(all), func(l line) bool { return !pattern.matches(l) })
}

func (all lines) has(pattern line) bool { return slices.ContainsFunc(all, pattern.matches) }

// happened reports whether a step was called before it was voided.
func (all lines) happened(order, step string) bool {
	for _, l := range all {
		if l.order == order && l.step == step && (l.what == called || l.what == voided) {
			return l.what == called
		}
	}
	return false
}

// must ends a replica, which has no test to fail. The test notices that.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
