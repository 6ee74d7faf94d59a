package domain_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// parse reads a valid domain whose commands run in a new folder.
func parse(t *testing.T, text string) *domain.Domain {
	t.Helper()
	dom, err := domain.Parse("d.yaml", []byte(text), domain.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	return dom
}

// withKeys returns a domain of one action, which reaches the goal, and has the given lines as further keys.
func withKeys(lines ...string) string {
	return "goal: {done: true}\nactions:\n  - name: a\n    effects: {done: true}\n    " + strings.Join(lines, "\n    ") + "\n"
}

func action(t *testing.T, lines ...string) goap.ActionSpec {
	t.Helper()
	return parse(t, withKeys(lines...)).Actions[0]
}

func run(t *testing.T, dom *domain.Domain) *graph.Result {
	t.Helper()
	g, err := graph.New(dom.Actions, dom.Config)
	require.NoError(t, err)
	res, err := g.Invoke(t.Context(), dom.Goal, dom.State)
	require.NotNil(t, res, "%v", err)
	return res
}

func TestEveryKeyOfAnActionReachesItsSpec(t *testing.T) {
	got := parse(t, `
goal: {}
actions:
  - name: a
    description: does it
    preconditions: {b: true, s: eu, none: null, n: {gte: 1, lt: 9}, m: {gt: 0, lte: 2}, x: {not: 3}, y: {one_of: [1, two]}, z: {present: true}}
    effects: {b: false, list: [1, a], n: {add: -1, min: 0, max: 5}, z: {produced: true}, doc: {value: {k: 1.5}}}
    cost: 0.25
    uses: {usd: 2}
    group: vendor
    repeatable: true
    require_approval: yes
    qos: {max_attempts: 3, idempotent: true, backoff: linear, backoff_initial: 1s, backoff_multiplier: 3, backoff_max: 1m, jitter: 0.1, timeout: 1h 30m}
    compensate_qos: {backoff_initial_ms: 1.5, backoff_max_ms: 2000}
`).Actions
	assert.Equal(t, []goap.ActionSpec{{
		Name: "a", Description: "does it", Cost: 0.25, Uses: goap.Resources{"usd": 2},
		Group: "vendor", Repeatable: true, RequireApproval: true,
		Preconditions: goap.Conditions{"b": true, "s": "eu", "none": nil, "n": goap.Gte(1).And(goap.Lt(9)),
			"m": goap.Gt(0).And(goap.Lte(2)), "x": goap.Not(3), "y": goap.OneOf(1, "two"), "z": goap.Present()},
		Effects: goap.Effects{"b": false, "list": []any{1, "a"}, "n": goap.Add(-1).Min(0).Max(5),
			"z": goap.Produced(), "doc": map[string]any{"k": 1.5}},
		Qos: qos.ActionQos{MaxAttempts: 3, Idempotent: true, Backoff: qos.Linear, BackoffInitial: time.Second,
			BackoffMultiplier: 3, BackoffMax: time.Minute, Jitter: 0.1, Timeout: 90 * time.Minute},
		CompensateQos: qos.ActionQos{BackoffInitial: 1500 * time.Microsecond, BackoffMax: 2 * time.Second},
	}}, got)
}

func TestOurKeysMatchInAnySpellingButTheStatesAreExact(t *testing.T) {
	dom := parse(t, `{"State": {"Who": 1, "who": 2}, "GOAL": {}, "x-note": [], "Actions": [
		{"Name": "a", "QoS": {"maxAttempts": 2, "Backoff-Max": "1s"}, "cost": null}, {"name": "b", "qos": "fire_once"}]}`)
	assert.Equal(t, goap.State{"Who": 1, "who": 2}, dom.State)
	assert.Equal(t, qos.ActionQos{MaxAttempts: 2, BackoffMax: time.Second}, dom.Actions[0].Qos)
	assert.Equal(t, qos.FireOnce, dom.Actions[1].Qos)
}

func TestLimitsEndARun(t *testing.T) {
	for limits, attempts := range map[string]int{
		"{}": 11, "{max_actions: 2}": 2, "{max_cost: 3}": 3, "{max_replans: 3}": 4, "{max_replans: 0}": 1, "{budget: {usd: 5}}": 2,
	} {
		t.Run(limits, func(t *testing.T) {
			res := run(t, parse(t, "limits: "+limits+"\n"+withKeys("cost: 1", "uses: {usd: 2}", "run: exit 1")))
			assert.Len(t, res.Attempts, attempts)
			assert.NotEqual(t, graph.GoalAchieved, res.Status)
		})
	}
}

func TestInnerGoalsInheritSettingsButNoBudgetGrows(t *testing.T) {
	stages := parse(t, `
replan: never
limits: {max_replans: 2, budget: {usd: 5}}
soft_goals: [{goal: {tidy: true}, weight: 1}]
sequence:
  - {goal: {a: true}, budget: {usd: 9, calls: 1}, max_replans: 7}
  - any_of: [{name: cheap, goal: {b: true}, budget: {usd: 1}, replan: every_action}]
actions: []`).Goal.Stages()
	require.Len(t, stages, 2)
	assert.Equal(t, []goals.GoalSpec{{Conditions: goap.Conditions{"a": true}, Replan: goals.Never, MaxReplans: 7,
		Budget: goap.Resources{"usd": 5, "calls": 1}}}, stages[0])
	last := stages[1][0]
	assert.Equal(t, goals.EveryAction, last.Replan)
	assert.Equal(t, 2, last.MaxReplans)
	assert.Equal(t, goap.Resources{"usd": 1}, last.Budget)
	assert.Len(t, last.Soft, 1)
}

func TestLoadNamesTheDomainAndRunsCommandsBesideItsFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "deploy.yaml")
	require.NoError(t, os.WriteFile(path, []byte(withKeys("run: echo > here")), 0o600))
	dom, err := domain.Load(path)
	require.NoError(t, err)
	assert.Equal(t, "deploy", dom.Name)
	assert.NoFileExists(t, filepath.Join(dir, "here"), "loading runs nothing")
	run(t, dom)
	assert.FileExists(t, filepath.Join(dir, "here"))

	_, err = domain.Load(filepath.Join(dir, "missing.yaml"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestAnActionWithNothingToRunCanBePlannedButNotRun(t *testing.T) {
	assert.EqualError(t, parse(t, withKeys()).Runnable(), `d.yaml:3: action "a" has nothing to run: give it "run" or "http"`)
	assert.NoError(t, parse(t, withKeys("run: x")).Runnable())
}

func TestTooManyActionsAreRefused(t *testing.T) {
	text := `{"goal": {}, "actions": [` + strings.Repeat("{},", 200_000) + "{}]}"
	_, err := domain.Parse("d.json", []byte(text), domain.Options{})
	assert.EqualError(t, err, "d.json:1: actions: 200001 actions are more than the limit of 200000")
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{2_000, 20_000, 200_000} {
		var list bytes.Buffer
		for i := range n {
			fmt.Fprintf(&list, `,{"name": "a%d", "preconditions": {"k%d": true}, "effects": {"k%d": true}, "cost": 1, "run": "true"}`+"\n", i, i/2, i+1)
		}
		text := `{"goal": {"k1": true}, "actions": [` + list.String()[1:] + "]}"
		for _, format := range []struct{ name, start string }{{"json", ""}, {"yaml", "---\n"}} {
			data := []byte(format.start + text)
			b.Run(fmt.Sprint(format.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					_, err := domain.Parse("d", data, domain.Options{})
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestAPresetIsAdjustedByKeysOnEitherSideOfIt(t *testing.T) {
	want := qos.AtMostOnce
	assert.Equal(t, want, action(t, "qos: AT_MOST_ONCE").Qos)
	want.MaxAttempts, want.Strict, want.OnExhausted = 5, false, qos.ExhaustedAbort
	assert.Equal(t, want, action(t, "qos: {max_attempts: 5, strict: false, preset: AT_MOST_ONCE, on_exhausted: abort}").Qos)

	a := action(t, "reconcile_qos: RETRY", "compensate: x", "compensate_failed: true")
	assert.Equal(t, qos.Retry, a.ReconcileQos)
	assert.True(t, a.CompensateFailed)
}

func TestOnlyAFetchOrAKindThatSaysSoIsReadOnlyByDefault(t *testing.T) {
	lookup := domain.NewKind("lookup", "", func(a *goap.ActionSpec, _ struct{}, _ domain.Options) error {
		a.ReadOnly = true
		return nil
	})
	for keys, want := range map[string]bool{
		"run: x": false, "run: x, read_only: true": true, "lookup: {}": true, "lookup: {}, read_only: false": false,
		"http: {url: 'http://h/'}": true, "http: {url: 'http://h/', method: HEAD}": true, "http: {url: 'http://h/', body: x}": false,
		"http: {url: 'http://h/'}, read_only: false": false,
	} {
		dom, err := domain.Parse("d.yaml", []byte("goal: {}\nactions: [{name: a, effects: {x: 1}, "+keys+"}]"), domain.Options{Kinds: []domain.Kind{lookup}})
		require.NoError(t, err)
		assert.Equal(t, want, dom.Actions[0].ReadOnly, keys)
	}
}

func TestATitleIsFilledInFromTheState(t *testing.T) {
	parse := func(title string) (*domain.Domain, error) {
		return domain.Parse("shop.yaml", []byte("title: "+title+"\ngoal: {sent: true}\nactions: [{name: ship, effects: {sent: true}}]"), domain.Options{})
	}
	d, err := parse("Order ${state.order.id} by ${state.login}")
	require.NoError(t, err)
	title := d.Title(goap.State{"order": map[string]any{"id": 1033}, "login": map[string]any{"name": "a\nb", "password": "hunter2"}})
	assert.Contains(t, title, "Order 1033 by {")
	assert.NotContains(t, title, "hunter2")
	assert.Empty(t, d.Title(goap.State{"login": "a"}))

	_, err = parse("${env.HOME}")
	assert.ErrorContains(t, err, "a title takes only ${state.KEY}")
}
