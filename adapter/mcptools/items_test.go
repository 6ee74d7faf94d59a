package mcptools_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// startHotel serves a hotel with two rooms.
func startHotel(t *testing.T) *rawServer {
	const tools = `
		{"name": "book", "inputSchema": {"type": "object", "properties": {"guest": {}, "nights": {}}, "required": ["guest"]},
		 "annotations": {"x-compensation-pair": "cancel"}},
		{"name": "cancel", "inputSchema": {"type": "object", "properties": {"booking_id": {}}, "required": ["booking_id"]}}`
	booked := 0
	return startRaw(t, onePage(tools), func(_ http.ResponseWriter, _ *http.Request, tool string) string {
		if tool == "cancel" {
			return textResult("ok")
		}
		if booked++; booked > 2 {
			return `"error": {"code": -32602, "message": "full"}`
		}
		return textResult(fmt.Sprintf(`{"booking_id": "B%d"}`, booked))
	})
}

func guests() goap.State {
	return goap.State{"nights": 7, "guests": []map[string]any{{"id": "ann", "nights": 1}, {"id": "o'b.", "nights": 2}, {"id": 3, "nights": 3}}}
}

func TestAToolInATemplateIsCalledAndUndoneForEachItem(t *testing.T) {
	ownNights := func(s goap.State) map[string]any {
		return map[string]any{"guest": s["guest"], "nights": s["guest.nights"]}
	}
	for name, c := range map[string]struct {
		binding mcptools.Binding
		nights  []any
	}{
		"by the names of its parameters": {mcptools.Binding{}, []any{7, 7, 7}},
		"by a function":                  {mcptools.Binding{Args: ownNights}, []any{1, 2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			hotel := startHotel(t)
			spec := goap.ActionSpec{Name: "book", ForEach: []goap.Variable{{Name: "guest", List: "guests"}}}
			book := must(connect(t, mcptools.Server{URL: hotel.URL}).Action(spec, c.binding))
			goal := goals.GoalSpec{Conditions: goap.Conditions{"guests.*.book": goap.Present()}}
			_, err := must(graph.New([]goap.ActionSpec{book}, graph.Config{})).Invoke(t.Context(), goal, guests())
			require.ErrorContains(t, err, "full")
			assert.Equal(t, bookedAndCancelled(c.nights...), hotel.called())
		})
	}
}

func TestAFilesToolInATemplateIsUndoneByItsOwnResult(t *testing.T) {
	hotel := startHotel(t)
	var pool mcptools.Pool
	defer pool.Close()
	file := `
goal: {guests.*.booking: {present: true}}
actions:
  - name: book
    for_each: {guest: guests}
    qos: FIRE_ONCE
    mcp:
      server: {url: "` + hotel.URL + `"}
      tool: book
      arguments: {guest: "${item.guest}", nights: "${item.guest.nights}"}
      output: guest.booking
      undo: {tool: cancel}`
	dom := must(domain.Parse("d.yaml", []byte(file), domain.Options{Kinds: []domain.Kind{pool.Kind()}}))
	_, err := must(graph.New(dom.Actions, dom.Config)).Invoke(t.Context(), dom.Goal, guests())
	require.ErrorContains(t, err, "full")
	assert.Equal(t, bookedAndCancelled(1, 2, 3), hotel.called())
}

func bookedAndCancelled(nights ...any) []string {
	var calls []string
	for i, guest := range []string{`"ann"`, `"o'b."`, `3`} {
		calls = append(calls, fmt.Sprintf(`book{"guest":%s,"nights":%v}`, guest, nights[i]))
	}
	return append(calls, `cancel{"booking_id":"B2"}`, `cancel{"booking_id":"B1"}`)
}
