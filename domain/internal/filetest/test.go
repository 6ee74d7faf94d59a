// Package filetest holds the tests that a domain file spells out, and runs them with package goaptest.
package filetest

import (
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A Test is an entry of a file's tests. Its fields, and those of its parts, are the keys that docs/testing.md describes.
// A nil one was left out.
type Test struct {
	Name string

	State, StandIns goap.State
	Goal            goap.Conditions
	Qos             map[string]qos.ActionQos
	Without         []string

	Plan *PlanTest
	// NoPlan holds the texts that the explanation must contain. It is empty, but not nil, for any explanation.
	NoPlan   []string
	Run      *RunTest
	Survives *int
	// EveryOutcome is 0 for true.
	EveryOutcome *int
	Explore      *ExploreTest
}

// PlanTest is what a [Test] expects of the plan.
type PlanTest struct {
	Steps, Contains, Never, Order []string
	CostAtMost                    *float64
}

// RunTest is the script of a [Test]'s run, and what is expected of it.
type RunTest struct {
	Actions, Undos, Reconciles, Approvals map[string][]Reply
	Events                                []goaptest.Event
	// CrashBefore and CrashAfter number writes to the journal.
	CrashBefore, CrashAfter []int
	Attended                bool
	Deny, OpenBreakers      []string
	Expect                  Expectation
}

// Expectation is what must be true of a [RunTest]'s run.
type Expectation struct {
	// Status is empty where it was left out.
	Status                graph.Status
	Calls                 map[string]int
	Reached               []string
	Attempts, Compensated []string
	Replans               *int
	Waits                 []time.Duration
	Took                  *time.Duration
	State                 goap.Conditions
}

// Reply is how a call goes in a [RunTest].
type Reply struct {
	// Reply is succeed, fail, fail_permanently, refuse, time_out, reject or never.
	Reply           string
	Times           int
	Always, Applied bool
	After           time.Duration
	RetryAfter      time.Duration
	Returns         goap.State
	Spends          goap.Resources
}

// ExploreTest says how far a [Test] explores, and what must hold.
type ExploreTest struct {
	Faults, Crashes, Outcomes *int
	Never                     []goap.Conditions
}
