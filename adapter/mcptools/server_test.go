package mcptools_test

import (
	"context"
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func release() *domain.Domain {
	return must(domain.Parse("release.yaml", []byte(`
state: {version: "1.0", tested: false}
goal: {shipped: true}
actions:
  - {name: test, effects: {tested: true}}
  - {name: ship, preconditions: {tested: true}, effects: {shipped: true}, qos: FIRE_ONCE}`), domain.Options{}))
}

func offer(t *testing.T, dom *domain.Domain) *mcptools.Client {
	ours, theirs := mcp.NewInMemoryTransports()
	must(must(mcptools.NewServer(dom)).Connect(t.Context(), theirs, nil))
	return connect(t, mcptools.Server{Transport: ours})
}

func TestADomainIsPlannedExplainedAndRunAsTools(t *testing.T) {
	dom := release()
	var shipped []any
	dom.Config.Store = graph.NewMemoryStore()
	dom.Actions[0].Execute = func(_ context.Context, s goap.State) (goap.State, error) { return s, nil }
	dom.Actions[1].Execute = func(_ context.Context, s goap.State) (goap.State, error) {
		if s["version"] == "0.0" {
			return nil, errors.New("no such version")
		}
		shipped = append(shipped, s["version"])
		return nil, nil
	}
	client := offer(t, dom)
	call := func(tool, input string) (string, error) { return toolNamed(t, client, tool).Call(t.Context(), input) }

	assert.Contains(t, must(call("plan", "")), `"steps":["test","ship"]`)
	assert.Contains(t, must(call("explain", "")), "test: gives tested, which ship needs")
	assert.Contains(t, must(call("explain", `{"without": ["test"]}`)), `"status":"no_plan"`)
	for range 2 {
		assert.Contains(t, must(call("run", `{"id": "r1", "state": {"version": "2.0"}}`)), `"status":"goal_achieved"`)
	}
	for input, want := range map[string]string{
		`{"state": {"version": "0.0"}}`: `"status":"action_failed"`,
		`{"state": {"tested": true}}`:   `there is no changeable key "tested"`,
		`{"state": {"version": 2}}`:     "must be of type string",
		`{"goal": {"tested": true}}`:    `there is no argument "goal"`,
		`{"state": []}`:                 "must be an object",
	} {
		_, err := call("run", input)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, []any{"2.0"}, shipped)
}

func TestAStateThatHoldsASecretIsRefusedAndNotStored(t *testing.T) {
	t.Setenv("TOK", "hunter22")
	dom := must(domain.Parse("d.yaml", []byte(`{secrets: [TOK], state: {x: ""}, goal: {done: true}, actions: [{name: a, effects: {done: true}, run: "true"}]}`), domain.Options{}))
	dom.Config.Store = graph.NewMemoryStore()
	_, err := toolNamed(t, offer(t, dom), "run").Call(t.Context(), `{"state": {"x": "hunter22"}}`)
	assert.ErrorContains(t, err, `"x" holds the secret ${env.TOK}`)
	assert.Empty(t, must(dom.Config.Store.List(t.Context(), graph.Filter{})))
}

func TestADomainWithNothingToRunOffersNoRun(t *testing.T) {
	assert.Len(t, offer(t, release()).Tools(), 2)
}
