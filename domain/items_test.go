//go:build unix

package domain_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// oddIDs holds ids that mean something to a key, a shell, a URL or JSON.
func oddIDs() []string {
	return []string{
		"a", "a.done", "web.example.com", "host", "host.done", "*", "a.*", "eu/1", "../up", `say "hi"`, `"a"`, "it's", "two  words", `back\slash`,
		"$(echo x)", "`echo x`", "${env.URL}", "-n", "a?b=c&d#e", "50%2F+", "Zoë 東京",
	}
}

// inFolder runs a domain, and returns the lines that its commands have left in the file "ledger".
func inFolder(t *testing.T, text string, state goap.State) (*graph.Result, []string) {
	t.Helper()
	dir := t.TempDir()
	dom, err := domain.Parse("d.yaml", []byte(text), domain.Options{Dir: dir})
	require.NoError(t, err)
	if state != nil {
		dom.State = state
	}
	result := run(t, dom)
	ledger, _ := os.ReadFile(filepath.Join(dir, "ledger")) // there is none if nothing has run
	return result, strings.FieldsFunc(string(ledger), func(r rune) bool { return r == '\n' })
}

func TestAnIDIsDataInKeysAndCommands(t *testing.T) {
	result, ledger := inFolder(t, `
goal: {hosts.*.done: true}
actions:
  - name: number
    for_each: {host: hosts}
    effects: {host.pid: {produced: true}}
    run: |
      set -e
      printf '%s %s\n' "$ITEM_HOST" $$ >> ledger
      echo "{\"host.pid\": $$}" > "$GOAPHER_OUTPUT"
  - name: repeat
    for_each: {host: hosts}
    preconditions: {host.pid: {present: true}}
    effects: {host.done: true}
    run: printf '%s %s\n' "$ITEM_HOST" "$ITEM_HOST_PID" >> ledger
`, goap.State{"hosts": oddIDs()})
	require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	require.Len(t, ledger, 2*len(oddIDs()))
	for i, id := range oddIDs() {
		assert.Equal(t, id, ledger[2*i][:strings.LastIndex(ledger[2*i], " ")])
		assert.Equal(t, ledger[2*i], ledger[2*i+1], "each item has a key of its own")
		assert.Equal(t, "number/"+id, result.Attempts[2*i].Action)
	}
}

func TestAnIDIsDataInARequest(t *testing.T) {
	var seen [][]string
	mux := http.NewServeMux()
	mux.HandleFunc("POST /hosts/{id}/drain", func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Whole, Within string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		assert.Len(t, r.URL.Query(), 1)
		seen = append(seen, []string{r.PathValue("id"), r.URL.Query().Get("id"), r.Header.Get("X-Host"), body.Whole, strings.Trim(body.Within, "<>")})
		assert.NoError(t, json.NewEncoder(w).Encode(body))
	})
	mux.HandleFunc("PUT /echo", func(_ http.ResponseWriter, r *http.Request) {
		seen[len(seen)-1] = append(seen[len(seen)-1], r.PostFormValue("id"), r.PostFormValue("saved"))
	})
	serve(t, mux.ServeHTTP)

	result, _ := inFolder(t, `
goal: {hosts.*.done: true}
actions:
  - name: drain
    for_each: {host: hosts}
    effects: {host.echo: {produced: true}}
    http:
      url: ${env.URL}/hosts/${item.host}/drain?id=${item.host}
      headers: {X-Host: "${item.host}"}
      json: {whole: "${item.host}", within: "<${item.host.id}>"}
      save: {host.echo: Whole}
  - name: repeat
    for_each: {host: hosts}
    preconditions: {host.echo: {present: true}}
    effects: {host.done: true}
    http: {method: PUT, url: "${env.URL}/echo", form: {id: "${item.host.echo}", saved: "${state.host.echo}"}}
`, goap.State{"hosts": oddIDs()})
	require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	require.Len(t, seen, len(oddIDs()))
	for i, id := range oddIDs() {
		assert.Equal(t, []string{id, id, id, id, id, id, id}, seen[i])
	}
}

func TestAnIDThatARequestCannotCarryIsNotSent(t *testing.T) {
	serve(t, func(http.ResponseWriter, *http.Request) { assert.Fail(t, "a request was sent") })
	const template = `effects: {host.done: true}
    http: {url: "${env.URL}/hosts/${item.host}", headers: {X-Host: "${item.host}"}}`
	for id, refusal := range map[string]string{`".."`: "${item.host} is empty or only dots", `""`: "${item.host} is empty", `"a\r\nb"`: "X-Host"} {
		result, _ := inFolder(t, withList("["+id+"]", template), nil)
		assert.Equal(t, graph.ActionFailed, result.Status, id)
		assert.Contains(t, result.Reason, refusal)
	}
}

func TestIDsWithSlashesNameDifferentInstances(t *testing.T) {
	result, ledger := inFolder(t, `
state: {ins: [a, a/b], outs: [b/c, c]}
goal: {ins.*.outs.*.linked: true}
actions:
  - name: link
    for_each: {in: ins, out: outs}
    effects: {in.out.linked: true}
    qos: FIRE_ONCE
    run: echo "$GOAPHER_ACTION $ITEM_IN $ITEM_OUT" >> ledger
`, nil)
	require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	assert.ElementsMatch(t, []string{"link/a/b%2Fc a b/c", "link/a/c a c", "link/a%2Fb/b%2Fc a/b b/c", "link/a%2Fb/c a/b c"}, ledger)
}

func TestACommandGetsTheFieldsOfItsItemAndNoInheritedOnes(t *testing.T) {
	t.Setenv("ITEM_HOST_ZONE", "inherited")
	result, ledger := inFolder(t, withList("[{id: 7, port: 80, zone: eu, disk: {free-gb: 5}}, {id: b, port: 81, disk: {free-gb: 6}}]",
		"effects: {host.done: true}", `run: echo "$ITEM_HOST:$ITEM_HOST_PORT ${ITEM_HOST_ZONE-none} $ITEM_HOST_DISK_FREE_GB" >> ledger`), nil)
	require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	assert.Equal(t, []string{"7:80 eu 5", "b:81 none 6"}, ledger)
}

func TestABadListFromACommandIsRejectedAndNoInstanceRuns(t *testing.T) {
	result, ledger := inFolder(t, `
goal: {hosts.*.done: true}
actions:
  - {name: list, effects: {hosts: {produced: true}}, qos: {idempotent: true, max_attempts: 1, on_exhausted: ban}, run: "echo '{\"hosts\": \"a b\"}' > $GOAPHER_OUTPUT"}
  - {name: visit, for_each: {host: hosts}, effects: {host.done: true}, run: echo visit >> ledger}
`, nil)
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Contains(t, result.Reason, `"hosts" must be a list`)
	assert.Empty(t, ledger)
}

func TestEveryKeyTakesANumberFromTheState(t *testing.T) {
	result, ledger := inFolder(t, `
state: {price: 30, wallet: 50, low: 10, high: 99, fee: 2.5, region: eu, home: eu}
goal: {spent: {equals: {key: price}}}
actions:
  - name: pay
    preconditions:
      wallet: {gte: {key: price}, lte: {key: high}}
      price: {gt: {key: low}, lt: {key: high}}
      region: {equals: {key: home}}
    effects: {wallet: {subtract: {key: price}}, spent: {add: {key: price}}, coupons: {subtract: 1, min: 0}}
    cost: {key: fee}
    uses: {usd: {key: price}}
    run: echo pay >> ledger
`, nil)
	require.Equal(t, graph.GoalAchieved, result.Status, result.Reason)
	assert.Equal(t, []string{"pay"}, ledger)
	assert.True(t, goap.Conditions{"wallet": 20, "spent": 30, "coupons": 0}.Holds(result.State), result.State)
	assert.InDelta(t, 2.5, result.Cost, 0)
	assert.Equal(t, goap.Resources{"usd": 30}, result.Spend)
}

func TestOutcomesAreReadInEachOfTheirForms(t *testing.T) {
	got := parse(t, `{goal: {}, actions: [{name: a, effects: {
  team: {outcomes: [a, 2, true]}, ok: {outcomes: {True: 0.75, false: 0.25}}, code: {outcomes: {200: 0.5, "007": 0.5}}, price: {outcomes: any}}}]}`)
	for key, want := range map[string]string{
		"team": `{outcomes: ["a", 2, true]}`, "ok": "{outcomes: {true: 0.75, false: 0.25}}",
		"code": `{outcomes: {"007": 0.5, 200: 0.5}}`, "price": "{outcomes: any}",
	} {
		require.IsType(t, goap.Outcome{}, got.Actions[0].Effects[key])
		assert.Equal(t, want, got.Actions[0].Effects[key].(goap.Outcome).String())
	}
}
