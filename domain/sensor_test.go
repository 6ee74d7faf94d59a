package domain_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestSensorsAreReadInOrderWithTheirSecretsMasked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"stats": {"depth": 3}}`) }))
	defer server.Close()
	t.Setenv("PROBE_TOKEN", "open-sesame")
	result := run(t, parse(t, `
goal: {seen: 3}
secrets: [PROBE_TOKEN]
actions: []
sensors:
  - http: {url: "`+server.URL+`", save: {depth: stats.depth}}
  - 'echo "{\"seen\": $STATE_DEPTH, \"by\": \"$PROBE_TOKEN\", \"run\": \"$GOAPHER_RUN_ID\"}" > "$GOAPHER_OUTPUT"'
`))
	assert.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	assert.Equal(t, goap.State{"depth": 3, "seen": 3, "by": "${env.PROBE_TOKEN}", "run": result.ID}, result.State)
}

func TestASensorThatHangsIsCutOffAndNamed(t *testing.T) {
	dom := parse(t, "sensors: [{name: probe, run: [sleep, '60'], timeout: 10ms}]\n"+withKeys())
	_, err := dom.Config.Sensors[0](t.Context(), nil)
	assert.EqualError(t, err, `sensor "probe": timed out after 10ms`)
}

func TestOnlyTheKeysThatASensorMayGiveEscapeTheWarnings(t *testing.T) {
	for sensor, unreachable := range map[string]bool{
		"./probe.sh": false,
		"{http: {url: 'http://localhost/', save: {ready: ok}}}": false,
		"{http: {url: 'http://localhost/', save: {other: ok}}}": true,
	} {
		dom := parse(t, "sensors: ["+sensor+"]\n"+withKeys("preconditions: {ready: true}"))
		planner, err := goap.NewPlanner(dom.Actions)
		require.NoError(t, err)
		assert.Equal(t, unreachable, len(dom.DeadEnds(t.Context(), planner)) > 0, sensor)
		assert.Equal(t, unreachable, strings.Contains(fmt.Sprint(dom.Warnings(planner)), "ready"), sensor)
	}
}

func TestAMistakeInASensorIsNamed(t *testing.T) {
	for sensor, want := range map[string]string{
		"{http: {url: 'http://localhost/'}}": `d.yaml:1: sensors: the request reads nothing: give it "save"`,
		"{name: probe}":                      `d.yaml:1: sensors: missing key "run"`,
		"{run: date, timeout: 0s}":           "d.yaml:1: sensors.timeout: 0 leaves no time for a reading",
	} {
		_, err := domain.Parse("d.yaml", []byte("sensors: ["+sensor+"]\n"+withKeys()), domain.Options{})
		assert.EqualError(t, err, want)
	}
}

func TestAListThatOnlyASensorGivesDrawsNoWarning(t *testing.T) {
	dom := parse(t, `
goal: {hosts.*.done: true}
sensors: [{http: {url: "http://localhost/", save: {hosts: hosts}}}]
actions: [{name: upgrade, for_each: {host: hosts}, effects: {host.done: true}, cost: 1}]
`)
	planner, err := goap.NewPlanner(dom.Actions)
	require.NoError(t, err)
	assert.Empty(t, dom.DeadEnds(t.Context(), planner))
	assert.NotRegexp(t, "never|sensors", fmt.Sprint(dom.Warnings(planner)))
}

func TestASensorHidesNoDeadEndOfATemplateAndMayGiveNumbers(t *testing.T) {
	dom := parse(t, `
state: {hosts: [db.example]}
goal: {hosts.*.done: true}
sensors: [./probe.sh]
actions:
  - {name: probe, for_each: {host: hosts}, effects: {host.os: {outcomes: [deb, bsd]}}, cost: 1}
  - name: upgrade
    for_each: {host: hosts}
    preconditions: {host.os: deb, host.up: true, used: {lte: {key: quota}}}
    effects: {host.done: true, used: {add: {key: host.size}}}
    cost: {key: price}
`)
	planner, err := goap.NewPlanner(dom.Actions)
	require.NoError(t, err)
	deadEnds := dom.DeadEnds(t.Context(), planner)
	require.Len(t, deadEnds, 1)
	assert.ErrorContains(t, deadEnds[0], `if it finds hosts.db.example.os = "bsd"`)
	assert.NotContains(t, fmt.Sprint(dom.Warnings(planner)), "never")
}
