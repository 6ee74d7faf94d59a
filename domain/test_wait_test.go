package domain_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/tune"
)

const testedPayment = `
goal: {settled: true}
stand_ins: {receipt: R1}
sensors: [{name: bank, run: "touch sensed"}]
actions:
  - {name: charge, effects: {receipt: {produced: true}}, qos: FIRE_ONCE, compensate: "false", faults: {latency: 2s}}
  - {name: settle, preconditions: {receipt: {present: true}}, effects: {settled: true}, await: {event: settled, timeout: 1h}, faults: {latency: 1m}}
`

const testedCheckout = `
goal: {shipped: true}
actions:
  - {name: pay, effects: {paid: true, receipt: {produced: true}}, subgoal: {file: payment.yaml}}
  - name: ship
    preconditions: {paid: true}
    effects: {shipped: true}
    qos: FIRE_ONCE
    approval: {timeout: 24h, inputs: {type: object, required: [kg], properties: {kg: {type: integer, minimum: 2}}}}
tests:
  - name: the test
`

// checkout loads the files with a test that has the given keys.
func checkout(t *testing.T, keys string) (*domain.Domain, error) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "payment.yaml"), []byte(testedPayment), 0o600))
	t.Cleanup(func() { assert.NoFileExists(t, filepath.Join(dir, "sensed")) })
	return domain.Parse("checkout.yaml", []byte(testedCheckout+"    "+strings.ReplaceAll(keys, "\n", "\n    ")), domain.Options{Dir: dir})
}

func TestAFilesTestsScriptWaitsFormsAndChildren(t *testing.T) {
	for keys, failure := range map[string]string{
		"plan: [pay, ship]":    "",
		"explore: {faults: 1}": "",
		"run: {attended: true, expect: {state: {receipt: R1, kg: 2}, took: 0s}}":                                          "",
		"stand_ins: {pay/receipt: R2, kg: 9}\nrun: {attended: true, expect: {state: {receipt: R2, kg: 9}}}":               "",
		"run: {approvals: {ship: {returns: {kg: 5}, after: 2h}}, events: {event: settled, at: 5m}, expect: {took: 2h5m}}": "",
		"run: {approvals: {ship: never}, expect: {status: action_failed, compensated: [pay/charge, pay], took: 24h}}":     "",
		"run: {actions: {pay/settle: never}, expect: {status: action_failed, calls: {pay/charge: 1}, took: 1h}}":          "",
		"run: {events: {event: setled}}":               `did you mean "settled"?`,
		"run: {approvals: {ship: {returns: {kg: 1}}}}": "the approval of ship does not take the values",
		"run: {attended: true, expect: {took: 1h}}":    "the run took 0s, not 1h0m0s",
		"without: pay/charge\nplan: {}":                "makes its own plans",
		"qos: {pay/charge: RETRY}\nplan: {}":           "change its QoS there",
		"stand_ins: {pay/recept: x}\nplan: {}":         `in the sub-goal of pay: there is no produced key or outcome "recept"`,
		"survives: 1":                                  "run:\n  actions:\n    \"pay/charge\": [{reply: fail, always: true}]",
	} {
		dom, err := checkout(t, keys)
		require.NoError(t, err)
		var r recorder
		assert.Equal(t, failure == "", dom.Check(&r, dom.Tests[0]), "%s\n%s", keys, &r)
		assert.Contains(t, r.String(), failure)
	}
	_, err := checkout(t, "run: {actions: {pay/chrage: fail}}")
	assert.ErrorContains(t, err, `did you mean "pay/charge"?`)
}

func TestAChildIsSimulatedWithTheFaultsOfItsOwnFile(t *testing.T) {
	dom, err := checkout(t, "plan: {}")
	require.NoError(t, err)
	s := tune.Scenario{Actions: dom.Actions, Goal: dom.Goal, Config: dom.Config, Faults: dom.Faults, StandIns: dom.StandIns}
	summary, err := tune.Simulate(t.Context(), s, tune.SimulateOptions{Runs: 2})
	require.NoError(t, err)
	assert.InDelta(t, 1, summary.SuccessRate.Value, 0)
	assert.Equal(t, time.Minute+2*time.Second, summary.MeanTime.Value)
}
