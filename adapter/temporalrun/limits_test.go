package temporalrun_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// chain returns n undoable actions, each of which needs the one before. The last gives the key of the prefix.
func chain(prefix string, n int) []goap.ActionSpec {
	var actions []goap.ActionSpec
	var needs []string
	for i := range n {
		actions = append(actions, undoable(step(fmt.Sprint(prefix, i), needs...)))
		needs = []string{actions[i].Name}
	}
	actions[n-1].Effects[prefix] = true
	return actions
}

func (s *site) continuedAsNew(id string) bool {
	started, err := s.temporal.GetWorkflowHistory(s.tb.Context(), id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT).Next()
	require.NoError(s.tb, err)
	return started.GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId() != ""
}

func TestALongRunContinuesAsNewWithItsWholeResult(t *testing.T) {
	for _, parallel := range []int{1, 2} {
		t.Run(fmt.Sprint(parallel, " at once"), func(t *testing.T) {
			broken := step("broken", "left", "right")
			broken.Execute = func(context.Context, goap.State) (goap.State, error) { return nil, errors.New("no") }
			actions := append(append(chain("left", 15), chain("right", 15)...), broken)
			goal := goals.GoalSpec{Conditions: goap.Conditions{"broken": true}, MaxReplans: 1}
			s := newSite(t)
			s.serve(actions, graph.Config{Parallel: parallel}, temporalrun.WorkerOptions{})

			g, err := graph.New(actions, graph.Config{Parallel: parallel})
			require.NoError(t, err)
			expected, run := s.settled(g.Invoke(t.Context(), goal, nil)), s.invoke(goal, nil)
			require.Len(t, expected.Compensated, 30)

			assert.True(t, s.continuedAsNew(run.ID))
			assert.Equal(t, expected.Status, run.Status)
			assert.Equal(t, expected.Replans, run.Replans)
			assert.ElementsMatch(t, actionsOf(expected), actionsOf(run))
			assert.ElementsMatch(t, expected.Compensated, run.Compensated)
			assert.Equal(t, run, s.settled(s.Load(t.Context(), run.ID)))
			assert.Len(t, eventsOf[event.Started](s, run.ID), 1, "continuing as new is no resume")
		})
	}
}

func TestAStateThatIsTooLargeIsRefusedAtTheStart(t *testing.T) {
	_, err := newSite(t).Invoke(t.Context(), want("x"), goap.State{"id": 1, "scan": strings.Repeat("x", 1<<20)})
	require.ErrorContains(t, err, `the state is too large: 1048595 bytes of JSON, where the limit is 1048576; its largest key is "scan"`)
}

func TestAResultThatIsTooLargeIsRejectedAndUndone(t *testing.T) {
	var undone atomic.Value
	scan := step("scan")
	scan.Qos = qos.FireOnce
	scan.Execute = func(context.Context, goap.State) (goap.State, error) {
		return goap.State{"job": "j1", "image": strings.Repeat("x", 5<<20)}, nil
	}
	scan.Compensate = func(_ context.Context, s goap.State) error { undone.Store(s["job"]); return nil }

	run := newSite(t).with(scan).invoke(want("scan"), nil)
	assert.Equal(t, graph.ActionFailed, run.Status)
	assert.Contains(t, run.Reason, `its largest key is "image"`)
	assert.Equal(t, "j1", undone.Load())
}

func TestAStateThatIsTooLargeForParallelStepsEndsTheRun(t *testing.T) {
	s := newSite(t)
	s.serve([]goap.ActionSpec{step("mail")}, graph.Config{Parallel: 15}, temporalrun.WorkerOptions{})
	run := s.invoke(want("mail"), goap.State{"scan": strings.Repeat("x", 200<<10)})
	assert.Equal(t, graph.Terminated, run.Status)
	assert.Contains(t, run.Reason, "where the limit is 131072")
}

func TestAnApprovalThatIsTooLargeIsRefused(t *testing.T) {
	s := newSite(t).with(needingApproval(step("ship")))
	half := strings.Repeat("x", 600<<10)
	run := s.invoke(want("ship"), goap.State{"a": half})
	_, err := s.Approve(t.Context(), run.ID, goap.State{"b": half})
	require.ErrorContains(t, err, "the state is too large")
}

func TestADenialWithAHugeReasonIsStillRecorded(t *testing.T) {
	s := newSite(t).with(needingApproval(step("ship")))
	run := s.settled(s.Deny(t.Context(), s.invoke(want("ship"), nil).ID, strings.Repeat("no ", 500_000)))
	assert.Equal(t, graph.ActionFailed, run.Status)
}

func TestARunWhoseJournalCannotBeCarriedOverIsRolledBackBeforeTheServerEndsIt(t *testing.T) {
	actions := chain("step", 30)
	for i := range actions {
		if i > 0 {
			actions[i].Compensate = nil
		}
		actions[i].Execute = func(context.Context, goap.State) (goap.State, error) {
			noise := make([]byte, 500<<10)
			_, err := rand.Read(noise)
			return goap.State{"noise": noise}, err
		}
	}
	s := newSite(t)
	w, err := temporalrun.NewWorker(actions, graph.Config{}, temporalrun.WorkerOptions{TaskQueue: s.queue})
	require.NoError(t, err)
	w.LimitHistory(5 << 20)
	s.run(w)

	run := s.invoke(want("step"), nil)
	assert.Equal(t, graph.Terminated, run.Status)
	assert.Contains(t, run.Reason, "the run has outgrown a Temporal history")
	assert.Equal(t, []string{"step0"}, run.Compensated)
}
