package goap_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/goapher/goapher/goap"
)

func diamond() (t task) {
	t.add("login", 1, nil, gives{"session": true})
	t.add("prices", 5, needs{"session": true}, gives{"prices": true})
	t.add("stock", 2, needs{"session": true}, gives{"stock": true})
	t.add("write", 1, needs{"session": true, "prices": true, "stock": true}, gives{"report": true})
	t.goal = needs{"report": true}
	return t
}

func TestDependenciesLeaveIndependentStepsUnordered(t *testing.T) {
	plan := diamond().plan(t)
	assert.Equal(t, [][]int{nil, {0}, {0}, {1, 2}}, plan.Dependencies())

	var critical []string
	for _, i := range plan.CriticalPath() {
		critical = append(critical, plan.Steps[i].Action)
	}
	assert.Equal(t, []string{"login", "prices", "write"}, critical)

	g := plan.Graph()
	sorted, err := topo.Sort(g)
	require.NoError(t, err)
	assert.Len(t, sorted, 4)
	assert.True(t, g.HasEdgeFromTo(0, 2))
	assert.False(t, g.HasEdgeBetween(1, 2))
}

func TestAStepThatUndoesAConditionFollowsThoseThatNeedIt(t *testing.T) {
	job := diamond()
	job.add("logout", 1, nil, gives{"session": false})
	job.goal["session"] = false
	plan := job.plan(t)
	assert.Equal(t, []int{3}, plan.Dependencies()[4])
}

func TestADecodedPlanIsASequence(t *testing.T) {
	data, err := json.Marshal(diamond().plan(t))
	require.NoError(t, err)
	var plan goap.Plan
	require.NoError(t, json.Unmarshal(data, &plan))
	assert.Equal(t, [][]int{nil, {0}, {1}, {2}}, plan.Dependencies())
	assert.Equal(t, []int{0, 1, 2, 3}, plan.CriticalPath())
	assert.Equal(t, make([]string, 4), plan.Explain())
	assert.Empty(t, new(goap.Plan).CriticalPath())
}

func TestExplainCreditsAdditionsAndSoftGoals(t *testing.T) {
	job := task{goal: needs{"ticket": true}}
	job.add("earn", 1, nil, gives{"coins": goap.Add(2)})
	job.add("buy", 1, needs{"coins": goap.Gte(4)}, gives{"coins": goap.Add(-4), "ticket": true})
	job.add("print", 1, needs{"ticket": true}, gives{"copy": "paper"})
	job.opts.Soft = []goap.SoftGoal{{Name: "backup", Conditions: needs{"copy": "paper"}, Weight: 2}}
	assert.Equal(t, []string{
		"adds towards coins {gte: 4}, which buy needs",
		"adds towards coins {gte: 4}, which buy needs",
		"gives ticket, which print and the goal need",
		`gives copy = "paper", which the soft goal "backup" needs`,
	}, job.plan(t).Explain())
}
