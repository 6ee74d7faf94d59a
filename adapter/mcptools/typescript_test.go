package mcptools_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestAServerOnTheTypeScriptSDKIsRolledBackOverEachTransport(t *testing.T) {
	const script = "testdata/server.cjs"
	if err := exec.Command("node", "-e", `require.resolve("@modelcontextprotocol/sdk/server/mcp.js")`).Run(); err != nil {
		require.Empty(t, os.Getenv("CI"), "node cannot find the TypeScript SDK: %v", err)
		t.Skip("needs node, with @modelcontextprotocol/sdk and zod on NODE_PATH, as .ci/run sets it up")
	}
	listener := exec.CommandContext(t.Context(), "node", script, "http")
	output := must(listener.StdoutPipe())
	require.NoError(t, listener.Start())
	t.Cleanup(func() { _ = listener.Wait() })
	address := "http://127.0.0.1:" + strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')))

	for name, server := range map[string]mcptools.Server{
		"stdio": {Command: []string{"node", script}}, "streamable": {URL: address + "/mcp"}, "sse": {URL: address + "/sse", SSE: true},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, server)
			assert.Equal(t, map[string]string{"book_flight": "cancel_flight", "book_hotel": "cancel_hotel"}, pairsOf(client))
			flight := must(client.Action(goap.ActionSpec{Name: "book_flight"}, mcptools.Binding{}))
			hotel := must(client.Action(goap.ActionSpec{Name: "book_hotel", Preconditions: goap.Conditions{"book_flight": goap.Present()}}, mcptools.Binding{}))
			assert.Equal(t, qos.FireOnce, flight.Qos)

			goal := goals.GoalSpec{Conditions: goap.Conditions{"book_hotel": goap.Present()}}
			result, err := must(graph.New([]goap.ActionSpec{flight, hotel}, graph.Config{})).Invoke(t.Context(), goal, goap.State{"city": "Oslo"})
			assert.ErrorContains(t, err, "no rooms")
			assert.Equal(t, []string{"book_flight"}, result.Compensated)
			assert.Equal(t, "[]", must(toolNamed(t, client, "held").Call(t.Context(), "")))

			_, err = toolNamed(t, client, "misreport").Call(t.Context(), "")
			assert.True(t, qos.Classify(err).Unknown, "the tool ran before its result was refused: %v", err)

			_, err = toolNamed(t, client, "garble").Call(t.Context(), "")
			assert.ErrorContains(t, err, "Invalid tools/call result")
			assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(err))
			assert.Equal(t, `["garbled"]`, must(toolNamed(t, client, "held").Call(t.Context(), "")))
			must(toolNamed(t, client, "clear").Call(t.Context(), ""))

			assert.False(t, flight.ReadOnly)
			assert.True(t, must(client.Action(goap.ActionSpec{Name: "held"}, mcptools.Binding{})).ReadOnly)
		})
	}
}
