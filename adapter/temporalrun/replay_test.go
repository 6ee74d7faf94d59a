package temporalrun_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/temporaltest"
	"github.com/goapher/goapher/qos"
)

// The histories in testdata stand for the runs that are open when users upgrade. Add to them; never record one again.
var record = flag.String("record", "", "keep the histories of a new run as testdata/`NAME`-*.json")

func TestRecordedHistoriesReplayWhateverTheActionsAreNow(t *testing.T) {
	files, err := filepath.Glob("testdata/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		recorded, err := client.HistoryFromJSON(bytes.NewReader(text), client.HistoryJSONOptions{})
		require.NoError(t, err)
		require.NoError(t, replay(t, recorded), file)
	}
}

func TestAFreshHistoryReplays(t *testing.T) {
	s := newSite(t)
	id := s.eventfulRun()

	last := s.history(id, "")
	first := s.history(id, last.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId())
	for name, h := range map[string]*history.History{"first": first, "continued": last} {
		require.NoError(t, replay(t, h), name)
		if *record != "" {
			keep(t, h, filepath.Join("testdata", *record+"-"+name+".json"))
		}
	}
}

func TestTheHistoriesOfAFamilyReplay(t *testing.T) {
	skipIfShort(t)
	nap := step("nap", "paid")
	nap.Execute, nap.Sleep = nil, 1200*time.Millisecond
	pack, packing, _ := held(step("pack"))
	pack.ReadOnly = true
	ship := sub("ship", pack)
	ship.Preconditions["pay"] = true
	s := newSite(t).with(sub("pay", undoable(step("hold")), awaiting("paid", time.Hour, "hold"), nap), awaiting("ordered", time.Hour), ship)
	ctx, id := t.Context(), s.invoke(wantAll("ship", "ordered"), nil).ID
	s.signal(id, "ordered")
	require.NoError(t, s.Post(ctx, id, graph.Event{Name: "paid"}))
	<-packing
	run := s.settled(s.Cancel(ctx, id))
	require.Equal(t, []string{"pay"}, run.Compensated)

	histories := map[string]*history.History{"parent": s.history(id, "")}
	for _, e := range histories["parent"].GetEvents() {
		if child := e.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution(); child != nil {
			histories[fmt.Sprint("child-", len(histories))] = s.history(child.GetWorkflowId(), child.GetRunId())
		}
	}
	for name, h := range histories {
		require.NoError(t, replay(t, h), name)
		if *record != "" {
			keep(t, h, filepath.Join("testdata", *record+"-"+name+".json"))
		}
	}
}

func keep(t *testing.T, h *history.History, path string) {
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(h)
	require.NoError(t, err)
	host, err := os.Hostname()
	require.NoError(t, err)
	anonymous := strings.NewReplacer("@"+host+"@", "@worker@", `"`+host+":", `"worker:`).Replace(string(text))
	require.NoError(t, os.WriteFile(path, []byte(anonymous+"\n"), 0o600))
}

func replay(t *testing.T, h *history.History) error {
	w, err := temporalrun.NewWorker([]goap.ActionSpec{step("unrelated")}, graph.Config{}, temporalrun.WorkerOptions{})
	require.NoError(t, err)
	replayer := worker.NewWorkflowReplayer()
	for name, fn := range w.Workflows() {
		replayer.RegisterWorkflowWithOptions(fn, workflow.RegisterOptions{Name: name})
	}
	return replayer.ReplayWorkflowHistory(temporaltest.Options("").Logger, h)
}

// eventfulRun has a retry, an approval, a pause, a cancel, a doubt and a rollback, and continues as new once.
func (s *site) eventfulRun() (id string) {
	flaky := step("flaky", "step")
	flaky.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Millisecond}
	flaky.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		return nil, map[int]error{1: errors.New("busy")}[graph.CallFrom(ctx).Attempt]
	}
	pack, packing, packed := held(needingApproval(step("pack", "flaky")))
	pay, paying, _ := held(step("pay", "pack"))
	pay.Qos = qos.FireOnce
	pay.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { return nil, false, errors.New("offline") }
	s.with(append(chain("step", 6), flaky, pack, pay)...)

	ctx := s.tb.Context()
	id = s.invoke(want("pay"), nil).ID
	go func() {
		<-packing
		_, _ = s.Pause(ctx, id) // the status below shows that it worked
		packed()
		<-paying
		_, _ = s.Cancel(ctx, id)
	}()
	require.Equal(s.tb, graph.Paused, s.settled(s.Approve(ctx, id, nil)).Status)
	require.Equal(s.tb, graph.InDoubt, s.settled(s.Resume(ctx, id)).Status)
	require.Len(s.tb, s.settled(s.Resolve(ctx, id, graph.Resolution{})).Compensated, 6)
	require.True(s.tb, s.continuedAsNew(id))
	require.True(s.tb, temporal.IsCanceledError(s.temporal.GetWorkflow(ctx, id, "").Get(ctx, nil)))
	return id
}

func (s *site) history(id, workflowRun string) *history.History {
	var h history.History
	for events := s.temporal.GetWorkflowHistory(s.tb.Context(), id, workflowRun, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		e, err := events.Next()
		require.NoError(s.tb, err)
		h.Events = append(h.Events, e)
	}
	return &h
}
