package mcptools_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
)

const trip = `
x-desk: &desk {url: "${env.DESK_URL}", headers: {Authorization: "Bearer ${env.DESK_TOKEN}"}}
state: {city: Oslo, nights: 2}
goal: {room: true}
actions:
  - name: fly
    mcp: {server: *desk, tool: book, arguments: {to: "${state.city}"}, output: flight, undo: {tool: cancel}}
  - name: drive
    preconditions: {flight: {present: true}}
    effects: {car: true}
    mcp: {server: *desk, tool: rent, undo: {tool: give_back, arguments: {in: "${state.city}"}}}
  - name: sleep
    preconditions: {car: true}
    effects: {room: true}
    mcp: {server: *desk, tool: lodge, arguments: {nights: "${state.nights}"}}
`

func TestAFilesActionsShareASessionAndAreUndoneOverIt(t *testing.T) {
	server := startRaw(t, onePage(`{"name": "cancel", "inputSchema": {"type": "object", "required": ["ticket_id"]}}`),
		func(_ http.ResponseWriter, r *http.Request, tool string) string {
			if tool == "lodge" {
				return `"result": {"isError": true, "content": [{"type": "text", "text": "no rooms for ` + r.Header.Get("Authorization")[7:] + `"}]}`
			}
			return textResult(`{"ticket_id": "T1", "seat_id": "4A"}`)
		})
	t.Setenv("DESK_URL", server.URL)
	t.Setenv("DESK_TOKEN", "open-sesame")
	var pool mcptools.Pool
	defer pool.Close()
	opts := domain.Options{Kinds: []domain.Kind{pool.Kind()}}
	dom := must(domain.Parse("trip.yaml", []byte(trip), opts))
	assert.Zero(t, server.sessions, "loading connects to nothing")

	result, err := must(graph.New(dom.Actions, dom.Config)).Invoke(t.Context(), dom.Goal, dom.State)
	require.Error(t, err)
	assert.Equal(t, "no rooms for ${env.DESK_TOKEN}", result.Attempts[2].Error)
	assert.Equal(t, []string{`book{"to":"Oslo"}`, `rent{}`, `lodge{"nights":2}`, `give_back{"in":"Oslo"}`, `cancel{"ticket_id":"T1"}`}, server.called())
	assert.Equal(t, 1, server.sessions)

	for mistake, want := range map[[2]string]string{
		{`url: "${env.DESK_URL}",`, ""}:      "either a command or a url",
		{"headers:", "header:"}:              `mcp.server: unknown key "header" (did you mean "headers"?)`,
		{"output: flight, ", ""}:             "undo needs its arguments",
		{"undo: {tool: cancel}", "undo: {}"}: `mcp.undo: missing key "tool"`,
	} {
		_, err := domain.Parse("trip.yaml", []byte(strings.Replace(trip, mistake[0], mistake[1], 1)), opts)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFieldOfAResultIsSavedAndOneThatIsMissingLeavesADoubt(t *testing.T) {
	server := startRaw(t, onePage(`{"name": "book", "inputSchema": {"type": "object"}}`),
		func(http.ResponseWriter, *http.Request, string) string { return textResult(`{"seats": ["4A"]}`) })
	var pool mcptools.Pool
	defer pool.Close()
	book := func(path string) *graph.Result {
		file := `{goal: {seat: 4A}, actions: [{name: book, effects: {seat: 4A}, mcp: {server: {url: "` + server.URL + `"}, tool: book, save: {seat: ` + path + `}}}]}`
		dom := must(domain.Parse("book.yaml", []byte(file), domain.Options{Kinds: []domain.Kind{pool.Kind()}}))
		result, _ := must(graph.New(dom.Actions, dom.Config)).Invoke(t.Context(), dom.Goal, dom.State)
		return result
	}
	assert.Equal(t, graph.GoalAchieved, book("seats.0").Status)
	missed := book("seats.1")
	assert.Equal(t, graph.InDoubt, missed.Status)
	assert.Contains(t, missed.Reason, `nothing at "seats.1" to save as "seat"`)
}
