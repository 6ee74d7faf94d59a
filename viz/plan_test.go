package viz_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/viz"
)

// release has two independent steps, of which the dearer is called name, and one that needs both.
func release(name string) []goap.ActionSpec {
	return []goap.ActionSpec{
		{Name: name, Effects: goap.Effects{"k" + name: name}, Cost: 3, Qos: qos.Retry},
		{Name: "docs", Effects: goap.Effects{"pages": goap.Add(1)}, Cost: 1},
		{Name: "ship", Preconditions: goap.Conditions{"k" + name: name, "pages": goap.Gte(1)}, Effects: goap.Effects{"shipped": true}, Cost: 1},
	}
}

func planFor(t *testing.T, actions []goap.ActionSpec, state goap.State) *goap.Plan {
	t.Helper()
	planner, err := goap.NewPlanner(actions)
	require.NoError(t, err)
	plan, err := planner.Plan(t.Context(), state, goap.Conditions{"shipped": true}, goap.PlanOptions{})
	require.NoError(t, err)
	return plan
}

// arrows returns the edges of a diagram, by the first word of each end.
func arrows(d *viz.Diagram) (found []string) {
	names := map[string]string{}
	for _, node := range regexp.MustCompile(`(?m)^  (n\d+) \[label="(\w+)`).FindAllStringSubmatch(d.DOT(), -1) {
		names[node[1]] = node[2]
	}
	for _, edge := range regexp.MustCompile(`(n\d+) -> (n\d+)`).FindAllStringSubmatch(d.DOT(), -1) {
		found = append(found, names[edge[1]]+">"+names[edge[2]])
	}
	return found
}

func TestAPlanShowsWhatCanRunSideBySideAndTheCriticalPath(t *testing.T) {
	d := viz.Plan(planFor(t, release("build"), nil))
	assert.ElementsMatch(t, []string{"start>build", "start>docs", "build>ship", "docs>ship", "ship>goal"}, arrows(d))
	assert.Regexp(t, `^┌ .*\n└ .*\n─  3. ship   cost 1, after 1 2, critical\ngoal: cost 5\n$`, d.Text())
	assert.Contains(t, d.Text(), "build  cost 3, critical\n")
	assert.Contains(t, d.Text(), "docs   cost 1\n")
}

func TestPlansWithNoStepsStillLeadToTheirGoals(t *testing.T) {
	empty := planFor(t, nil, goap.State{"shipped": true})
	assert.Equal(t, []string{"start>goal", "goal>goal"}, arrows(viz.Plan(empty, empty)))
}

func TestADomainJoinsActionsThroughTheirKeys(t *testing.T) {
	d := viz.Domain(release("build"), nil, goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}})
	assert.ElementsMatch(t, []string{"build>kbuild", "docs>pages", "kbuild>ship", "pages>ship", "ship>shipped", "shipped>goal"}, arrows(d))
	assert.Equal(t, `build (cost 3, 4 attempts)
  gives kbuild ("build")
docs (cost 1)
  gives pages (add: 1)
ship (cost 1)
  needs kbuild ("build"), pages (gte: 1)
  gives shipped
goal
  needs shipped
`, d.Text())
}
