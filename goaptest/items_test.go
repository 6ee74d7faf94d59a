package goaptest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestAPlanGoesOnFromAListAndTakesEitherName(t *testing.T) {
	s := fleet()
	s.StandIns["hosts"] = []string{"web1", "web2"}
	plan := goaptest.Plan(t, s)
	plan.Equal("discover", "stop/web1", "patch", "start", "stop", "patch/web2", "start")
	plan.Before("stop", "patch")
	plan.Before("start/web1", "stop/web2")

	var r recorder
	plan = goaptest.Plan(&r, s)
	assert.False(t, plan.Never("patch"))
	assert.False(t, plan.Equal("discover", "stop/web2", "patch", "start", "stop", "patch", "start"))
}

func TestTheOrderOfTwoTemplatesMustHoldForEachItem(t *testing.T) {
	each := []goap.Variable{{Name: "door", List: "doors"}}
	s := goaptest.Scenario{
		State: goap.State{"doors": []any{map[string]any{"id": "front"}, map[string]any{"id": "back", "open": true}}},
		Goal:  goals.GoalSpec{Conditions: goap.Conditions{"doors.*.opened": true, "doors.*.shut": true}},
		Actions: []goap.ActionSpec{
			{Name: "open", ForEach: each, Preconditions: goap.Conditions{"door.open": false}, Effects: goap.Effects{"door.open": true, "door.opened": true}},
			{Name: "shut", ForEach: each, Preconditions: goap.Conditions{"door.open": true}, Effects: goap.Effects{"door.open": false, "door.shut": true}},
		},
	}
	var r recorder
	assert.False(t, goaptest.Plan(&r, s).Before("open", "shut"))
	assert.Contains(t, r.String(), "open/back does not come before shut/back")
}

func TestEachInstanceFollowsItsOwnRepliesOrItsTemplates(t *testing.T) {
	run := goaptest.Run(t, fleet(), goaptest.Script{Actions: goaptest.Replies{
		"patch":      {goaptest.Fail()},
		"patch/web2": {goaptest.TimeOut().Times(2)},
	}})
	run.Calls("patch", 2+3+2)
	run.Calls("patch/web2", 3)
	run.State(goap.Conditions{"hosts.*.patched": true})
}

func TestAScriptGivesAListAndDeniesATemplate(t *testing.T) {
	s := fleet()
	s.Actions[2].RequireApproval = true
	run := goaptest.Run(t, s, goaptest.Script{
		Actions: goaptest.Replies{"discover": {goaptest.Return(goap.State{"hosts": []string{"db"}})}},
		Undos:   goaptest.Replies{"stop/db": {goaptest.Fail()}},
		Deny:    []string{"patch"},
	})
	run.Attempts("discover", "stop/db")
	run.Compensated("stop")
}

func TestANameThatFitsNoInstanceCannotMakeATestPass(t *testing.T) {
	var r recorder
	s := fleet()
	goaptest.Run(&r, s, goaptest.Script{Actions: goaptest.Replies{"patch/wbe2": {goaptest.Fail()}}})
	goaptest.Run(&r, s, goaptest.Script{}).Calls("patch/database", 0)
	goaptest.Plan(&r, s).Never("pach/web1")
	goaptest.Explore(&r, s, goaptest.ExploreOptions{Invariants: []goaptest.Invariant{{Never: goap.Conditions{"host.pached": true}}}})
	s.Qos = map[string]qos.ActionQos{"patch/web1": qos.FireOnce}
	goaptest.Plan(&r, s)
	assert.Equal(t, []string{
		`goaptest: there is no action "patch/wbe2" (did you mean "patch/web2"?)`,
		`goaptest: there is no action "patch/database" (the instances of patch have names such as "patch/web1")`,
		`goaptest: there is no action "pach/web1" (did you mean "patch/web1"?)`,
		`goaptest: invariant 1: there is no key "host.pached" (did you mean "host.patched"?)`,
		`goaptest: Scenario.Qos: the instance "patch/web1" cannot have a QoS of its own: give it to "patch"`,
	}, r.failures)
}

func TestExploreFailsEachInstanceWithinTheCapacity(t *testing.T) {
	found := goaptest.Explore(t, fleet(), goaptest.ExploreOptions{Faults: 1, Crashes: goaptest.None})
	assert.Equal(t, 1+4*(1+3*3), found.Runs)
	assert.Equal(t, 1+3*3, found.Statuses[graph.ActionFailed])
	goaptest.Explore(t, fleet(), goaptest.ExploreOptions{Faults: goaptest.None})
}

func TestAnInvariantSpeaksOfAnyItemOrOfAllAndSeesTheirFields(t *testing.T) {
	s := fleet()
	s.StandIns["hosts"] = []map[string]any{{"id": "a"}, {"id": "b", "primary": true}, {"id": "c"}}
	explore := func(never goap.Conditions) *goaptest.Failure {
		opts := goaptest.ExploreOptions{Faults: goaptest.None, Crashes: goaptest.None, Invariants: []goaptest.Invariant{{Never: never}}}
		var r recorder
		failure := goaptest.Explore(&r, s, opts).Failure
		assert.Equal(t, failure == nil, r.failures == nil, "%v", r.failures)
		return failure
	}
	assert.Nil(t, explore(goap.Conditions{"hosts.*.stopped": true}))
	assert.NotNil(t, explore(goap.Conditions{"hosts.*.patched": true}))
	failure := explore(goap.Conditions{"host.primary": true, "host.stopped": true})
	require.NotNil(t, failure)
	assert.Equal(t, "an invariant: the world came to be {hosts.b.primary: true, hosts.b.stopped: true}", failure.Reason)
}

func TestTheTrueStateStartsFromTheItemsFields(t *testing.T) {
	run := goaptest.Run(t, goaptest.Scenario{
		State: goap.State{"tanks": []any{map[string]any{"id": "a", "litres": 10}}, "dose": 3},
		Goal:  goals.GoalSpec{Conditions: goap.Conditions{"tanks.*.drawn": true}},
		Actions: []goap.ActionSpec{{
			Name: "draw", ForEach: []goap.Variable{{Name: "tank", List: "tanks"}},
			Effects: goap.Effects{"tank.drawn": true, "tank.litres": goap.SubtractKey("dose")},
		}},
	}, goaptest.Script{})
	assert.EqualValues(t, 7, run.Story.World["tanks.a.litres"])
}
