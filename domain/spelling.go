package domain

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// A respeltNumber is one that the file writes into the state in one spelling, and that a command or a placeholder gets
// in another: 1.20 as 1.2, or the commit 4821e07 as 48210000000.
type respeltNumber struct {
	action       string // whose effect it is; empty for the starting state
	path         string // as in a placeholder
	line         int
	written, got string
	value        any
}

// respeltNumbers finds them in the starting state and in effects.
func respeltNumbers(root *document.Node, u usage) []respeltNumber {
	if !u.commands && len(u.placeholders) == 0 {
		return nil
	}
	var found []respeltNumber
	if state := lookup(root, "state"); state != nil {
		for key, value := range state.Pairs() {
			found = appendRespelt(found, "", key.Text, value)
		}
	}
	if actions := lookup(root, "actions"); actions != nil {
		for i := range actions.Children {
			found = appendRespeltEffects(found, &actions.Children[i])
		}
	}
	if len(found) == 0 {
		return nil
	}
	named, quantities := u.namedIn(), map[string]bool{}
	findQuantities(root, quantities)
	// A command can read any key without naming it. But a quantity is meant as a number, and quotes would break it.
	return slices.DeleteFunc(found, func(n respeltNumber) bool { return !named(n.path) && (!u.commands || quantities[n.path]) })
}

func appendRespeltEffects(found []respeltNumber, action *document.Node) []respeltNumber {
	name, effects := lookup(action, "name"), lookup(action, "effects")
	if name == nil || effects == nil {
		return found
	}
	for key, value := range effects.Pairs() {
		if value.Kind == document.Map {
			value = lookup(value, "value")
		}
		if value != nil {
			found = appendRespelt(found, name.Text, key.Text, value)
		}
	}
	return found
}

func appendRespelt(found []respeltNumber, action, path string, n *document.Node) []respeltNumber {
	switch n.Kind {
	case document.Number:
		if got, _ := valuetext.Scalar(n.Value()); got != n.Text {
			found = append(found, respeltNumber{action, path, int(n.Line), n.Text, got, n.Value()})
		}
	case document.List:
		for i := range n.Children {
			found = appendRespelt(found, action, path+"."+strconv.Itoa(i), &n.Children[i])
		}
	case document.Map:
		for key, value := range n.Pairs() {
			found = appendRespelt(found, action, path+"."+key.Text, value)
		}
	}
	return found
}

// findQuantities adds the keys that something under n adds to, or compares by size.
func findQuantities(n *document.Node, keys map[string]bool) {
	for key, value := range n.Pairs() {
		for test := range value.Pairs() {
			if slices.Contains([]string{"add", "gt", "gte", "lt", "lte"}, fold(test.Text)) {
				keys[key.Text] = true
			}
		}
	}
	for i := range n.Children {
		findQuantities(&n.Children[i], keys)
	}
}

// namedIn returns a test of whether a command names the variable of a path, or a placeholder leads to it.
func (u *usage) namedIn() func(path string) bool {
	variables, placeholders := slices.Sorted(slices.Values(u.variables)), slices.Sorted(slices.Values(u.placeholders))
	return func(path string) bool {
		_, named := slices.BinarySearch(variables, variableName(statePrefix, path))
		for end := len(path); end > 0 && !named; end = strings.LastIndexByte(path[:end], '.') {
			_, named = slices.BinarySearch(placeholders, path[:end])
		}
		return named
	}
}

func (dom *Domain) numberWarnings() []*Error {
	var warnings []*Error
	for _, n := range dom.respelt {
		place := "state"
		if n.action != "" {
			place = "action " + strconv.Quote(n.action) + ": effects"
		} else if !reflect.DeepEqual(placeholder.InState(dom.State, n.path), n.value) {
			continue // the caller has put another value there
		}
		warnings = append(warnings, dom.warnf(n.line, "%s.%s: %s is a number, which a command or a placeholder gets as %s; quote it to keep its spelling",
			place, n.path, printable.Truncate(n.written, 40), printable.Truncate(n.got, 40)))
	}
	return warnings
}
