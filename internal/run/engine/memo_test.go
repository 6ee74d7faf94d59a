package engine_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

func TestARunThatIsHandedOverBeforeEveryStepDecidesAsOneThatStays(t *testing.T) {
	kinds := map[string]bool{}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := randomScenario(r)
		if seed%10 == 0 { // few of those have a route that only an undo opens
			s = scenario(want("done"), act("slot: !air -> air", undoable), act("fly: air -> done", fireOnce), act("drive: !air -> done", cost(5)))
		}
		planner, err := goap.NewPlanner(s.Actions)
		require.NoError(t, err)
		rules := engine.New(s.Actions, engine.Config{
			Policy: s.Config.Policy, Parallel: s.Config.Parallel, Sensors: seed%2 == 0, Guards: seed%3 == 0, Resumable: true,
		})
		now := time.Unix(1e9, 0).UTC()
		run, first := engine.NewRun("r", now, event.Created{Goal: s.Goal.Stages(), State: s.State})
		journal := []event.Entry{first}

		var out []engine.Command
		for in := engine.Input(engine.Proceed{Steps: r.IntN(3)}); !run.Status.Final(); {
			moved := handOver(t, journal, run.Memo())
			expected, actual := rules.Step(run, now, in), rules.Step(moved, now, in)
			require.Equal(t, asJSON(t, expected), asJSON(t, actual), "seed %d", seed)
			for _, entry := range expected.Entries {
				journal, kinds[entry.Event.Kind()] = append(journal, entry), true
				if e, ok := entry.Event.(event.UndoPlanned); ok {
					kinds[string(e.Purpose)] = true
				}
			}
			for _, command := range expected.Commands {
				out = append(out, engine.Detach(command))
			}

			switch now = now.Add(time.Millisecond); {
			case run.Status == event.InDoubt:
				in = engine.Resolution(false, nil)
			case run.Status == event.AwaitingApproval:
				in = engine.Answer{Decision: event.DecisionApproved}
			case run.Status == event.Running && r.IntN(30) == 0:
				in = engine.Pause{Reason: "a moment"}
			case len(out) > 0:
				i := r.IntN(len(out))
				in, out = answerAtRandom(t, r, planner, out[i]), slices.Delete(out, i, i+1)
			default:
				if in = (engine.Proceed{}); expected.Wake.After(now) {
					now = expected.Wake
				}
			}
		}
	}
	for _, kind := range []string{"waiting", "reconciled", "vetoed", "sensed", "undo_finished", "blacklist_cleared", "reroute"} {
		assert.True(t, kinds[kind], "no run had %s", kind)
	}
}

func TestThePlannerOfAProcessWithOtherActionsIsNotBelieved(t *testing.T) {
	rules := engine.New([]goap.ActionSpec{act("post: -> sent")}, engine.Config{Resumable: true})
	run, _ := engine.NewRun("r", time.Now(), event.Created{Goal: want("sent").Stages()})
	rules.Step(run, time.Now(), engine.Proceed{})

	for _, answer := range []engine.PlanAnswer{
		{Plan: event.Planned{Steps: []event.PlanStep{{Action: "fax"}}}, Definitions: "other"},
		{Fault: &engine.Fault{Message: "no plan"}, Proven: "unreachable", Definitions: "other"},
	} {
		out := rules.Step(run, time.Now(), answer)
		assert.Empty(t, out.Entries)
		require.Len(t, out.Commands, 1)
		assert.IsType(t, engine.FindPlan{}, out.Commands[0])
	}
}

// handOver returns the run that another process would make of a journal and a memo.
func handOver(t *testing.T, journal []event.Entry, memo *engine.Memo) *engine.Run {
	var run engine.Run
	for _, entry := range journal {
		require.NoError(t, run.Apply(entry))
	}
	var read *engine.Memo
	require.NoError(t, json.Unmarshal([]byte(asJSON(t, memo)), &read))
	run.Recall(read)
	return &run
}

func asJSON(t *testing.T, value any) string {
	if out, ok := value.(engine.Output); ok { // a slice that is lent may be empty, or nil
		value = []any{append([]event.Entry{}, out.Entries...), append([]engine.Command{}, out.Commands...), out.Wake}
	}
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func answerAtRandom(t *testing.T, r *rand.Rand, planner *goap.Planner, command engine.Command) engine.Input {
	var fault *engine.Fault
	if r.IntN(3) == 0 {
		classes := []qos.Failure{{}, {Unknown: true}, {NotApplied: true}, {Permanent: true}}
		fault = &engine.Fault{Message: "no", Failure: classes[r.IntN(len(classes))]}
	}
	switch c := command.(type) {
	case engine.FindPlan:
		answer, _ := perform.Planner{Planner: planner}.FindPlan(t.Context(), c)
		return answer
	case engine.Sense:
		return engine.SenseAnswer{Fault: fault}
	case engine.Guard:
		return engine.GuardAnswer{Veto: fault}
	case engine.Execute:
		return engine.ExecuteAnswer{Action: c.Action, Output: goap.State{"id": 1}, Fault: fault}
	case engine.Reconcile:
		return engine.ReconcileAnswer{Action: c.Action, Fault: fault}
	}
	return engine.CompensateAnswer{ID: command.(engine.Compensate).ID, Fault: fault}
}
