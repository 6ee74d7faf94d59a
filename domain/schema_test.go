package domain_test

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
)

const everyKey = `
$schema: domain.schema.json
name: all
description: every key
x-retry: &retry {max_attempts: 2, idempotent: true, backoff: fixed, backoff_initial: 1s, backoff_max_ms: 2000, jitter: 0.1, timeout: 1m30s}
state: {n: 1, doc: {a: [1]}}
replan: never
parallel: 2
shell: [bash, -ec]
secrets: [TOKEN]
limits: {max_actions: 9, max_cost: 9, max_wall_clock: 1m, on_stuck: 3, max_replans: 0, budget: {usd: 1}}
soft_goals: [{name: tidy, goal: {tidy: true}, weight: 1}]
sequence:
  - {name: first, goal: {n: {gt: 0, gte: 1, lt: 9, lte: 8}, none: null}, budget: {usd: 1}, max_replans: 1}
  - any_of: [{goal: {s: {not: a, one_of: [b, 1]}, id: {present: true}}}]
actions:
  - name: a
    description: a command
    preconditions: {n: 1}
    effects: {n: {add: 1, min: 0, max: 5}, id: {produced: true}, doc: {value: {b: 2}}, list: [1], s: b}
    cost: 1
    uses: {usd: 0.1}
    group: g
    repeatable: true
    require_approval: false
    qos: *retry
    compensate_qos: RETRY
    compensate_failed: true
    reconcile_qos: {preset: AT_MOST_ONCE, strict: false, on_exhausted: abort}
    read_only: false
    kill_grace: 5s
    on_exit: {"0": failed, "255": succeeded}
    permanent_exit_codes: [2]
    faults:
      {failure_rate: 0.1, refusal_rate: 0.1, unknown_rate: 0.1, timeout_rate: 0.1, permanent_rate: 0.1, retry_after: 1s, latency: 1s,
       latency_p99: 2s, outages: {mean_up: 1h, mean_down: 1m, as: timeout}, rate_limit: {calls: 2, per: 1s}}
    run: [sleep, 1]
    verify: test -s f
    reconcile: {http: {url: "${env.URL}/a", expect: {ok: true}, save: {id: items.0.id}}}
    compensate: {http: {method: DELETE, url: "http://h/${state.id}", form: {a: b}}}
  - name: b
    http: {url: "http://h/", headers: {A: b}, on_status: {"409": not_applied}, json: {a: ["${call.attempt}"]}}
failure_aware: true
tests:
  - {name: short, plan: [a], survives: 0, explore: {never: {n: 2}}}
  - {name: none, state: {n: 0}, goal: {n: 9}, qos: {a: RETRY}, without: b, no_plan: true}
  - name: long
    plan: {steps: [a], contains: a, never: [b], order: [a, b], cost_at_most: 1}
    explore: {faults: 0, crashes: 2, never: [{n: 2}]}
    run:
      actions: {a: [fail, {reply: refuse, times: 2, retry_after: 1s}, {returns: {id: 1}, after: 1s, spends: {usd: 1}}]}
      undos: {a: {reply: time_out, applied: true, always: true}}
      reconciles: {a: fail}
      crash_before: 1
      crash_after: [2]
      attended: true
      deny: [a]
      expect: {status: in_doubt, calls: {a: 1}, attempts: [a], replans: 0, waits: [1s], compensated: [], state: {n: 1}}
`

// conforms validates a YAML text against the schema.
func conforms(t *testing.T, opts domain.Options, text string) error {
	t.Helper()
	published, err := domain.Schema(opts)
	require.NoError(t, err)
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(published, &schema))
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	var value any
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return resolved.Validate(value)
}

func TestSchemaAcceptsWhatTheDecoderAccepts(t *testing.T) {
	parse(t, everyKey)
	assert.NoError(t, conforms(t, domain.Options{}, everyKey))
}

func TestSchemaRefusesWhatTheDecoderRefusesForItsForm(t *testing.T) {
	for _, m := range mistakesOfForm() {
		assert.Error(t, conforms(t, domain.Options{}, m.text), m.text)
	}
}

func TestSchemaDescribesAddedKinds(t *testing.T) {
	type settings struct {
		Model string `json:"model"`
	}
	opts := domain.Options{Kinds: []domain.Kind{domain.NewKind("ask", "", func(*goap.ActionSpec, settings, domain.Options) error { return nil })}}
	assert.NoError(t, conforms(t, opts, withKeys("ask: {model: m}")))
	assert.Error(t, conforms(t, opts, withKeys("ask: {}")))
	assert.Error(t, conforms(t, domain.Options{}, withKeys("ask: {model: m}")))
}
