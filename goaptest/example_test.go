package goaptest_test

import (
	"fmt"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// printer stands in for the *testing.T of a real test.
type printer struct{}

func (printer) Helper() {}

func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func ExamplePlan() {
	var t printer
	plan := goaptest.Plan(t, order())
	plan.Before("charge_card", "ship")
	plan.Never("charge_wallet")
	plan.CostAtMost(3)
	fmt.Println(plan.Names())
	// Output: [reserve charge_card ship]
}

func ExampleRun() {
	var t printer
	run := goaptest.Run(t, order(), goaptest.Script{Actions: goaptest.Replies{
		"reserve":     {goaptest.TimeOut().Times(2)},
		"charge_card": {goaptest.Fail()},
	}})
	run.Status(graph.GoalAchieved)
	run.Calls("charge_card", 1)
	run.Waits(250*time.Millisecond, 500*time.Millisecond)
	fmt.Println(run.Story)
	// Output:
	// ▸ plan: reserve → charge_card → ship (cost 3)
	// ✗ reserve: attempt 1 may have happened: scripted timeout: context deadline exceeded
	// · reserve: retry in 250ms
	// ✗ reserve: attempt 2 may have happened: scripted timeout: context deadline exceeded
	// · reserve: retry in 500ms
	// ✓ reserve
	// ✗ charge_card: attempt 1 failed: scripted failure
	// ! charge_card: given up for the rest of the run
	// ▸ replan: charge_wallet → ship (cost 3)
	// ✓ charge_wallet
	// ✓ ship
	// ■ goal_achieved
	//   in place: reserve, charge_wallet, ship
}

func ExampleExplore() {
	var t printer
	s := order()
	s.Qos = map[string]qos.ActionQos{"ship": {}} // a mistake: a timeout now counts as a failure
	goaptest.Explore(t, s, goaptest.ExploreOptions{Invariants: []goaptest.Invariant{
		{Name: "never shipped without being paid", Never: goap.Conditions{"shipped": true, "paid": false}},
	}})
	// Output:
	// never shipped without being paid: the world came to be {paid: false, shipped: true}
	//
	// ▸ plan: reserve → charge_card → ship (cost 3)
	// ✓ reserve
	// ✓ charge_card
	// ✗ ship: attempt 1 may have happened: scripted timeout: context deadline exceeded
	// ! ship: set aside
	// ! no other route: back to ship
	// ▸ replan: ship (cost 1)
	// ✗ ship: attempt 2 failed: scripted permanent failure
	// ! ship: given up for the rest of the run
	// ↶ charge_card: undone
	// ↶ reserve: undone
	// ■ action_failed: ship failed: scripted permanent failure; no other route is left
	//   in place: ship
	//
	// To repeat it, give goaptest.Run this script:
	//
	// goaptest.Script{
	// 	Actions: goaptest.Replies{
	// 		"ship": {goaptest.TimeOut().Applied(), goaptest.FailPermanently()},
	// 	},
	// 	Attended: true,
	// }
}

func ExampleSurvives() {
	var t printer
	s := order()
	s.State = goap.State{"reserved": true}
	goaptest.Survives(t, s, 1)
	// Output:
	// the goal is not reached when ship is broken
	//
	// ▸ plan: charge_card → ship (cost 2)
	// ✓ charge_card
	// ✗ ship: attempt 1 failed: scripted failure
	// ! ship: given up for the rest of the run
	// ↶ charge_card: undone
	// ■ action_failed: ship failed: scripted failure; no other route is left
	//
	// To repeat it, give goaptest.Run this script:
	//
	// goaptest.Script{
	// 	Actions: goaptest.Replies{
	// 		"ship": {goaptest.Fail().Always()},
	// 	},
	// 	Attended: true,
	// }
}

func ExampleReply_String() {
	fmt.Println(goaptest.Return(goap.State{"id": 7}).After(time.Second).Spending("usd", 0.5).Times(2))
	// Output: goaptest.Return(goap.State{"id":7}).After(1000000000 /* 1s */).Spending("usd", 0.5).Times(2)
}
