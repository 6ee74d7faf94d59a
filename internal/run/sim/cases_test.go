package sim_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/testing/cases"
)

// calling is the world that asks the actions' own functions how each call ends.
type calling struct{ context.Context }

func (w calling) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	output, err := action.Execute(w, call.State)
	if err == nil && action.EffectValidator != nil {
		err = action.EffectValidator(w, nil, nil)
		return sim.Reply{Output: output, Err: err, Rejected: err != nil}
	}
	return sim.Reply{Output: output, Err: err}
}

func (w calling) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	output, happened, err := action.Reconcile(w, call.State)
	return happened, sim.Reply{Output: output, Err: err}
}

func (w calling) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	return sim.Reply{Err: action.Compensate(w, call.State)}
}

func TestSimulatedRunsAgreeWithTheTableOfCases(t *testing.T) {
	for _, c := range cases.Table() {
		if c.Pauses() || slices.ContainsFunc(c.Requests, func(r cases.Request) bool { return r.Status.Final() }) {
			continue // a simulation takes requests only while its run is suspended
		}
		t.Run(c.Name, func(t *testing.T) {
			world, requests := c.NewWorld(nil), c.Requests
			s, err := sim.New(world.Actions, world.Config, c.Goal(), goap.State{"done": false})
			require.NoError(t, err)
			trial := sim.Trial{World: calling{t.Context()}, Record: true, Attend: func(run *engine.Run) engine.Input {
				if len(requests) == 0 {
					return nil
				}
				request := requests[0]
				requests = requests[1:]
				require.Equal(t, request.Status, run.Status)
				switch request.Verb {
				case cases.Resume:
					return engine.Proceed{}
				case cases.Help:
					return engine.Help{Values: cases.Values()}
				case cases.Cancel:
					return engine.Cancel{}
				}
				return engine.Answer{Question: run.Asking().ID, Decision: request.Verb}
			}}
			_, err = s.Run(t.Context(), &trial)
			require.NoError(t, err)
			require.Empty(t, requests)
			result, err := graph.Replay(trial.Journal)
			require.NoError(t, err)
			world.Check(t, result)
		})
	}
}
