// Package cases holds the table of runs on which every driver of the step function must agree. Only tests use it.
package cases

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// Case is one row. Its first action is flaky, failing twice with a timeout, or else broken, always failing with a
// plain error. Some rows have a dearer backup with the same effect.
type Case struct {
	Name   string
	Flaky  bool
	Qos    qos.ActionQos
	Backup bool
	Policy policy.Policy

	Status                      graph.Status
	Calls, BackupCalls, Replans int
}

// Table returns the rows.
func Table() []Case {
	attempts := func(n int, idempotent bool) qos.ActionQos {
		return qos.ActionQos{MaxAttempts: n, Idempotent: idempotent, BackoffInitial: time.Millisecond}
	}
	const flaky, broken, backup, alone = true, false, true, false
	return []Case{
		{"flaky without QoS", flaky, qos.ActionQos{}, alone, nil, graph.GoalAchieved, 3, 0, 2},
		{"flaky with 3 attempts", flaky, attempts(3, true), alone, nil, graph.GoalAchieved, 3, 0, 0},
		{"flaky with 2 attempts", flaky, attempts(2, true), alone, nil, graph.GoalAchieved, 3, 0, 1},
		{"flaky past MaxActions", flaky, attempts(5, true), alone, policy.MaxActions(2), graph.Terminated, 2, 0, 0},
		{"flaky just within MaxActions", flaky, attempts(3, true), alone, policy.MaxActions(3), graph.GoalAchieved, 3, 0, 0},
		{"flaky FireOnce with a backup", flaky, qos.FireOnce, backup, nil, graph.InDoubt, 1, 0, 0},
		{"broken FireOnce", broken, qos.FireOnce, alone, nil, graph.ActionFailed, 1, 0, 0},
		{"broken FireOnce with a backup", broken, qos.FireOnce, backup, nil, graph.GoalAchieved, 1, 1, 1},
		{"broken idempotent with a backup", broken, attempts(3, true), backup, nil, graph.GoalAchieved, 3, 1, 1},
		{"broken unsafe with a backup", broken, attempts(3, false), backup, nil, graph.GoalAchieved, 1, 1, 1},
		{"broken without QoS", broken, qos.ActionQos{}, alone, nil, graph.Terminated, 11, 0, 10},
	}
}

// Goal is the goal of every row.
func Goal() goals.GoalSpec { return goals.GoalSpec{Conditions: goap.Conditions{"done": true}} }

// Actions returns the row's actions, "first" and perhaps "backup", with the counts of their calls.
func (c Case) Actions() (actions []goap.ActionSpec, calls, backupCalls *atomic.Int64) {
	calls, backupCalls = new(atomic.Int64), new(atomic.Int64)
	actions = []goap.ActionSpec{{
		Name: "first", Effects: goap.Effects{"done": true}, Cost: 1, Qos: c.Qos,
		Execute: func(context.Context, goap.State) (goap.State, error) {
			switch n := calls.Add(1); {
			case !c.Flaky:
				return nil, errors.New("broken")
			case n <= 2:
				return nil, context.DeadlineExceeded
			}
			return nil, nil
		},
	}}
	if c.Backup {
		actions = append(actions, goap.ActionSpec{
			Name: "backup", Effects: goap.Effects{"done": true}, Cost: 2,
			Execute: func(context.Context, goap.State) (goap.State, error) { backupCalls.Add(1); return nil, nil },
		})
	}
	return actions, calls, backupCalls
}

// Check has a driver run every row toward [Goal].
func Check(t *testing.T, invoke func(*testing.T, []goap.ActionSpec, policy.Policy) *graph.Result) {
	for _, c := range Table() {
		t.Run(c.Name, func(t *testing.T) {
			actions, calls, backupCalls := c.Actions()
			result := invoke(t, actions, c.Policy)
			assert.Equal(t, c.Status, result.Status, result.Reason)
			assert.EqualValues(t, c.Calls, calls.Load(), "calls")
			assert.EqualValues(t, c.BackupCalls, backupCalls.Load(), "calls of the backup")
			assert.Len(t, result.Attempts, c.Calls+c.BackupCalls)
			assert.Equal(t, c.Replans, result.Replans, "replans")
		})
	}
}
