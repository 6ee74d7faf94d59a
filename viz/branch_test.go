package viz_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/viz"
)

// fleet checks, upgrades a canary, announces that, and upgrades the other hosts.
func fleet(t *testing.T, hosts int) *domain.Domain {
	t.Helper()
	dom, err := domain.Parse("fleet", []byte(`
goal: {hosts.*.new: true}
actions:
  - {name: check, cost: 1, effects: {load: {outcomes: [low, high, down]}}}
  - {name: scale, cost: 1, preconditions: {load: high}, effects: {load: low}}
  - {name: upgrade, cost: 1, for_each: {host: hosts}, preconditions: {load: low}, effects: {host.new: true}}
  - {name: announce, cost: 1, preconditions: {hosts.h0.new: true}, effects: {announced: true}}
  - {name: reimage, cost: 5, for_each: {host: hosts}, preconditions: {load: low}, effects: {host.new: true}}`), domain.Options{})
	require.NoError(t, err)
	var list []string
	for i := range hosts {
		list = append(list, fmt.Sprint("h", i))
	}
	dom.State["hosts"] = list
	dom.Actions[2].PerItem = func(a *goap.ActionSpec, items goap.Items) {
		if items["host"].ID != "h0" {
			a.Preconditions["announced"] = true
		}
	}
	return dom
}

func TestAPlanShowsItsBranchesAndCountsInstances(t *testing.T) {
	dom := fleet(t, 4)
	planner, err := goap.NewPlanner(dom.Actions)
	require.NoError(t, err)
	legs, err := dom.PlanBranches(t.Context(), planner, goap.PlanOptions{})
	require.NoError(t, err)
	d := viz.Plan(legs[0].Plan)

	assert.Equal(t, `─  1. check       cost 1
        assumes load = "low"
        if load = "high": scale → upgrade/h0 → announce → upgrade ×3, cost 6
        if load = "down": no route to the goal
─  2. upgrade/h0  cost 1, after 1
─  3. announce    cost 1, after 2
─  4. upgrade ×3  cost 3, after 3
goal: cost 6
`, d.Text())
	rest := []string{"upgrade>announce", "announce>upgrade", "upgrade>goal"}
	assert.ElementsMatch(t, append(append([]string{"start>check", "check>upgrade", "check>no", "check>scale", "scale>upgrade"}, rest...), rest...), arrows(d))
	assert.Contains(t, d.DOT(), `[label=" load = \"low\" "]`+"\n")
	assert.Contains(t, d.DOT(), `[label=" if load = \"high\" "] [style=dashed]`)
	assert.Contains(t, d.Mermaid(), `-.->|"if load #61; #34;down#34;"|`)
}

func TestATemplatesKeysAreTheGoalsKeys(t *testing.T) {
	dom := fleet(t, 2)
	assert.Contains(t, viz.Domain(dom.Actions, dom.State, dom.Goal).Text(), `reimage (cost 5, for each of hosts)
  needs hosts (present), load ("low")
  gives hosts.*.new
`)
}

func TestARunCountsInstancesAndNamesThoseThatFailed(t *testing.T) {
	dom := fleet(t, 50)
	for i := range dom.Actions {
		dom.Actions[i].Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
			switch graph.CallFrom(ctx).Action {
			case "check":
				return goap.State{"load": "high"}, nil
			case "upgrade/h7":
				return nil, errors.New("disk full")
			}
			return nil, nil
		}
	}
	var journal []event.Entry
	dom.Config.Listeners = []graph.Listener{func(_ context.Context, entry event.Entry) { journal = append(journal, entry) }}
	g, err := graph.New(dom.Actions, dom.Config)
	require.NoError(t, err)
	_, err = g.Invoke(t.Context(), dom.Goal, dom.State)
	require.NoError(t, err)

	assert.Equal(t, `plan: 52 steps, cost 52
  check: succeeded
check found load = "high"
plan: 52 steps, cost 52
  scale: succeeded
  upgrade/h0: succeeded
  announce: succeeded
  upgrade ×7: 6 succeeded, 1 failed
      upgrade/h7: disk full
replan: 43 steps, cost 47
  reimage/h7: succeeded
  upgrade ×42: 42 succeeded
goal_achieved
`, viz.Run(journal).Text())
	timeline := viz.NewTimeline(journal)
	assert.Regexp(t, `(?m)^upgrade +│.*✗.*│ 49 succeeded, 1 failed$`, timeline.Text())
	assert.Regexp(t, `<title>upgrade/h7: failed, .*disk full`, timeline.SVG())
}
