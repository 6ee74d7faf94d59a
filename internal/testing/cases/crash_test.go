package cases_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/testing/cases"
)

func TestJobsWithoutAStore(t *testing.T) {
	for _, job := range cases.Jobs() {
		t.Run(job.Name, func(t *testing.T) {
			var ledger cases.Ledger
			g, err := graph.New(job.Actions(&ledger), job.Config)
			require.NoError(t, err)
			result, err := g.Invoke(t.Context(), job.Goal, job.State)
			require.NotNil(t, result, err)
			job.Check(t, &ledger, result)
		})
	}
}

// atEachWrite has each job crash at its first write, then at its second, and so on until it gets through without one.
func atEachWrite(t *testing.T, run func(t *testing.T, job cases.Job, write int) (crashed bool)) {
	for _, job := range cases.Jobs() {
		t.Run(job.Name, func(t *testing.T) {
			write := 0
			for crashed := true; crashed && !t.Failed(); write++ {
				t.Run(fmt.Sprint("write ", write+1), func(t *testing.T) { crashed = run(t, job, write+1) })
			}
			require.Greater(t, write, 2, "the job must have crashed")
		})
	}
}

// functions is the simulated world in which the actions' own functions are called.
type functions struct{ context.Context }

func (w functions) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	output, err := action.Execute(perform.NewScope(w, call), call.State.Clone())
	return sim.Reply{Output: output, Err: err}
}

func (w functions) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	output, happened, err := action.Reconcile(perform.NewScope(w, call), call.State.Clone())
	return happened, sim.Reply{Output: output, Err: err}
}

func (w functions) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	return sim.Reply{Err: action.Compensate(perform.NewScope(w, call), call.State.Clone())}
}

func TestSimulatedJobsSurviveACrashAtEachWrite(t *testing.T) {
	for name, crash := range map[string]sim.Fate{"before": sim.CrashBefore, "after": sim.CrashAfter} {
		t.Run(name, func(t *testing.T) {
			atEachWrite(t, func(t *testing.T, job cases.Job, write int) bool {
				var ledger cases.Ledger
				s, err := sim.New(job.Actions(&ledger), job.Config, job.Goal, job.State)
				require.NoError(t, err)
				trial := sim.Trial{World: functions{t.Context()}, Record: true, Write: func() sim.Fate {
					if write--; write == 0 {
						return crash
					}
					return sim.Stored
				}}
				_, err = s.Run(t.Context(), &trial)
				require.NoError(t, err)
				result, err := graph.Replay(trial.Journal)
				require.NoError(t, err)
				job.Check(t, &ledger, result)
				return write <= 0
			})
		})
	}
}

var errCrashed = errors.New("crashed")

// crashing is a store that takes so many writes, and none after them.
type crashing struct {
	graph.Store
	writes int
}

type crashingLease struct {
	graph.Lease
	store *crashing
}

func (s *crashing) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	lease, err := s.Store.Acquire(ctx, id, notify)
	return crashingLease{lease, s}, err
}

func (l crashingLease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	if l.store.writes--; l.store.writes < 0 {
		return errCrashed
	}
	return l.Lease.Append(ctx, entries, info)
}

func TestJobsOnSQLiteSurviveACrashAtEachWrite(t *testing.T) {
	store, err := sqlitestore.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, err)
	defer store.Close()

	atEachWrite(t, func(t *testing.T, job cases.Job, write int) bool {
		var ledger cases.Ledger
		invoke := func(store graph.Store) (*graph.Result, error) {
			job.Config.Store = store
			g, err := graph.New(job.Actions(&ledger), job.Config)
			require.NoError(t, err)
			return g.Invoke(t.Context(), job.Goal, job.State, graph.RunOptions{ID: t.Name()})
		}
		_, err := invoke(&crashing{store, write - 1})
		crashed := errors.Is(err, errCrashed)
		result, err := invoke(store)
		require.NotNil(t, result, err)
		job.Check(t, &ledger, result)
		return crashed
	})
}
