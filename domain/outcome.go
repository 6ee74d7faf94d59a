package domain

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/qos"
)

// An outcome is what a file says that an exit code or an HTTP status means.
type outcome string

const (
	succeeded  outcome = "succeeded"
	failed     outcome = "failed"
	permanent  outcome = "permanent"
	notApplied outcome = "not_applied"
	unknown    outcome = "unknown"
	abort      outcome = "abort"
)

// failure returns the class of any outcome but succeeded.
func (o outcome) failure() qos.Failure {
	return qos.Failure{Permanent: o == permanent, NotApplied: o == notApplied, Unknown: o == unknown, Abort: o == abort}
}

// answer returns what a verify or a reconcile has said by failing with this outcome. Only not_applied shows that the action
// did not happen: "failed" may be said of the check itself.
func (o outcome) answer(reason error) error {
	if o == unknown {
		return reason
	}
	no := &refusal{reason: reason, definite: o == notApplied}
	return qos.Failure{Permanent: o == permanent, Abort: o == abort}.Mark(no)
}

// outcomes is on_exit or on_status.
type outcomes map[int]outcome

// with returns a table that also gives the codes one outcome.
func (table outcomes) with(o outcome, codes []int) outcomes {
	if len(codes) == 0 {
		return table
	}
	all := outcomes{}
	for _, code := range codes {
		all[code] = o
	}
	maps.Copy(all, table)
	return all
}

func exitOutcomes() shape[outcomes] {
	return outcomesOf("an exit code", 0, 255, `^([1-9]?[0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])$`)
}

func statusOutcomes() shape[outcomes] {
	return outcomesOf("an HTTP status", 200, 599, `^[2-5][0-9]{2}$`)
}

// outcomesOf is a mapping from the codes in a range, which pattern describes to editors.
func outcomesOf(what string, least, most int, pattern string) shape[outcomes] {
	words := map[string]outcome{}
	for _, o := range []outcome{succeeded, failed, permanent, notApplied, unknown, abort} {
		words[string(o)] = o
	}
	word := choice(words)
	return shape[outcomes]{
		schema: func() *jsonschema.Schema {
			return &jsonschema.Schema{Type: "object", PropertyNames: &jsonschema.Schema{Pattern: pattern}, AdditionalProperties: word.schema()}
		},
		read: func(d *decoder, n *document.Node) outcomes {
			if n.Kind != document.Map {
				d.mismatch(n, fmt.Sprintf("a mapping such as {%d: %s}", least+2, notApplied))
				return nil
			}
			table := outcomes{}
			for name, value := range n.Pairs() {
				code, err := strconv.Atoi(name.Text)
				if err != nil || code < least || code > most || strconv.Itoa(code) != name.Text {
					d.failf(name, "want %s from %d to %d, got %q", what, least, most, printable.Truncate(name.Text, 40))
					continue
				}
				d.under(name.Text, func() { table[code] = word.read(d, value) })
			}
			return table
		},
	}
}
