package domain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
)

const order = `
goal: {shipped: true}
actions:
  - {name: reserve, effects: {hold: {produced: true}}, cost: 1, qos: {max_attempts: 3, idempotent: true}, compensate: "false"}
  - {name: card, preconditions: {hold: {present: true}}, effects: {paid: true}, cost: 1, qos: FIRE_ONCE, compensate: "false", reconcile: "false"}
  - {name: wallet, preconditions: {hold: {present: true}}, effects: {paid: true}, cost: 2, qos: FIRE_ONCE, require_approval: true}
  - {name: ship, preconditions: {paid: true}, effects: {shipped: true}, cost: 1, qos: FIRE_ONCE}
tests:
  - name: the test
`

type recorder struct{ strings.Builder }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

// failures runs a test with the given keys, and returns what it reports.
func failures(t *testing.T, keys string) string {
	t.Helper()
	dom, err := domain.Parse("order.yaml", []byte(order+"    "+strings.ReplaceAll(keys, "\n", "\n    ")), domain.Options{})
	require.NoError(t, err)
	var r recorder
	passed := dom.Check(&r, dom.Tests[0])
	assert.Equal(t, r.Len() == 0, passed)
	return r.String()
}

func TestWhatIsTruePasses(t *testing.T) {
	for _, keys := range []string{
		"plan: [reserve, card, ship]",
		"plan: {contains: ship, never: wallet, order: [reserve, card, ship], cost_at_most: 3}",
		"without: card\nplan: [reserve, wallet, ship]",
		"state: {shipped: true}\nplan: []",
		"goal: {refunded: true}\nno_plan: refunded",
		"without: ship\nno_plan: true",
		"run: {actions: {reserve: {reply: fail, times: 2}}, expect: {calls: {reserve: 3}, waits: [250ms, 500ms], replans: 0}}",
		"run: {actions: {reserve: [{reply: refuse, retry_after: 7s}, {returns: {hold: 5}}]}, expect: {waits: 7s, state: {hold: 5}}}",
		"run: {actions: {card: {reply: time_out, applied: true}}, expect: {attempts: [reserve, card, ship]}}",
		"run: {actions: {card: time_out}, reconciles: {card: fail}, expect: {status: in_doubt}}",
		"run: {actions: {card: fail}, expect: {status: awaiting_approval}}",
		"run: {actions: {card: fail}, attended: true}",
		"run: {actions: {ship: fail}, undos: {card: fail}, expect: {status: action_failed, compensated: [card, reserve], waits: 250ms}}",
		"qos: {ship: {max_attempts: 1, timeout: 1s}}\nrun: {actions: {ship: {after: 2s}}, expect: {status: in_doubt}}",
		"state: {hold: 1}\ngoal: {paid: true}\nsurvives: 1",
		"explore: {never: {shipped: true, paid: false}}",
	} {
		assert.Empty(t, failures(t, keys), keys)
	}
}

func TestWhatIsFalseFailsAndSaysWhy(t *testing.T) {
	for keys, want := range map[string]string{
		"plan: []":                              "the plan differs",
		"plan: {contains: wallet}":              "the plan lacks wallet",
		"plan: {never: card}":                   "the plan has card",
		"plan: {order: [ship, card]}":           "ship does not come before card",
		"plan: {cost_at_most: 0}":               "costs more than 0",
		"without: ship\nplan: {}":               "a plan was expected",
		"no_plan: true":                         "no plan was expected",
		"run: {actions: {ship: fail}}":          "status is action_failed, not goal_achieved",
		"run: {expect: {calls: {card: 0}}}":     "the attempts of card number 1, not 0",
		"run: {expect: {attempts: []}}":         "the attempts differ",
		"run: {expect: {replans: 1}}":           "the replans number 0",
		"run: {expect: {waits: 1s}}":            "the waits are []",
		"run: {expect: {compensated: card}}":    "the undone steps differ",
		"run: {expect: {state: {paid: false}}}": "does not meet",
		"survives: 1":                           `"reserve": [{reply: fail, always: true}]`,
	} {
		assert.Contains(t, failures(t, keys), want, keys)
	}
}

func TestTheRunThatExploreFindsCanBePastedIntoATest(t *testing.T) {
	const careless = "qos: {ship: {}}\n"
	for _, explore := range []string{"explore: {never: {shipped: true, paid: false}}", "explore: {faults: 0, never: {paid: true, shipped: true}}"} {
		found, script, ok := strings.Cut(failures(t, careless+explore), "\n\nTo repeat it, give a test this run:\n\n")
		require.True(t, ok)
		_, story, _ := strings.Cut(found, "\n\n")
		assert.Contains(t, failures(t, careless+script+"\n  expect: {status: cancelled}"), story)
	}
}
