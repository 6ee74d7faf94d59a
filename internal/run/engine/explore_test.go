package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// randomScenario makes a few layers of facts, each given by one or two actions with any mix of features.
func randomScenario(r *rand.Rand) goaptest.Scenario {
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	s := goaptest.Scenario{State: goap.State{"credits": 3}}
	layers := 2 + r.IntN(2)
	for layer := range layers {
		for variant := range 1 + r.IntN(2) {
			a := act(fmt.Sprintf("a%d%c: -> f%d", layer, 'x'+variant, layer), cost(float64(1+r.IntN(3))))
			if layer > 0 && !oneIn(4) {
				needs(fmt.Sprint("f", r.IntN(layer)), true)(&a)
			}
			if oneIn(3) {
				gives(fmt.Sprint("via", variant), true)(&a)
			} else if layer > 0 && oneIn(3) {
				needs(fmt.Sprint("via", r.IntN(2)), !oneIn(3))(&a)
			}
			if oneIn(4) {
				needs("credits", goap.Gte(1))(&a)
				gives("credits", goap.Add(-1))(&a)
			}
			[]option{idempotent(2), unsafe(2), fireOnce, under(qos.AtMostOnce), func(*goap.ActionSpec) {}}[r.IntN(5)](&a)
			rare := []option{undoable, undoable, undoable, reconcilable, reconcilable, validated, approved, repeatable, cleansUp,
				group("g"), usd(1), usd(1), gives("id", goap.Produced())}
			for _, apply := range rare {
				if oneIn(4) {
					apply(&a)
				}
			}
			s.Actions = append(s.Actions, a)
		}
	}

	goal := want(fmt.Sprintf("f%d f%d", layers-1, r.IntN(layers)))
	goal.MaxReplans, goal.Replan = r.IntN(4), []goals.Strategy{"", "", "", goals.EveryAction, goals.Never}[r.IntN(5)]
	if oneIn(3) {
		goal.Budget = goap.Resources{"usd": float64(2 + r.IntN(2))}
	}
	if oneIn(5) {
		goal.Soft = []goap.SoftGoal{{Name: "wish", Conditions: goap.Conditions{"via1": true}, Weight: 5}}
	}
	s.Goal = []goals.Goal{goal, goal, goals.Sequence(want("f0"), goal), goals.AnyOf(goal, want("f1 via0"))}[r.IntN(4)]
	if oneIn(4) {
		worthy, other := goal, want("f1 via0")
		worthy.Value, other.MaxReplans = float64(r.IntN(8)), 1
		s.Goal = []goals.Goal{goals.FirstOf(goal, other, want("f0")), goals.AnyOf(want("f0"), worthy)}[r.IntN(2)]
	}
	s.Config = graph.Config{PauseOnNoPlan: oneIn(6), Parallel: r.IntN(3), ManualRollback: oneIn(8)}
	if oneIn(5) {
		s.Config.Policy = policy.MaxActions(2 + r.IntN(3))
	}
	return s
}

// achievedIsTrue holds a run to its word: whatever it says that it gave is in place in the world.
// An undo that it reports as failed may have happened all the same.
func achievedIsTrue(story *goaptest.Story) error {
	if story.Result.Status != graph.GoalAchieved || len(story.Result.UndoFailed) > 0 {
		return nil
	}
	for key, value := range story.Result.State {
		if strings.HasPrefix(key, "f") && !goap.Equal(story.World[key], value) {
			return fmt.Errorf("%s is not so", key)
		}
	}
	return nil
}

// nothingMovesWhileInDoubt holds that no step or undo begins between a doubt and its end.
func nothingMovesWhileInDoubt(story *goaptest.Story) error {
	inDoubt := false
	for _, entry := range story.Journal {
		switch entry.Event.(type) {
		case event.Doubted:
			inDoubt = true
		case event.Started:
			inDoubt = false
		case event.AttemptStarted, event.UndoStarted, event.Finished:
			if inDoubt {
				return errors.New(entry.Event.Kind())
			}
		}
	}
	return nil
}

func TestTheRulesKeepTheirInvariantsUnderEveryFewFaultsAndACrash(t *testing.T) {
	invariants := []goaptest.Invariant{
		{Name: "an achieved goal is true", Check: achievedIsTrue},
		{Name: "nothing moves while in doubt", Check: nothingMovesWhileInDoubt},
	}
	statuses := map[graph.Status]int{}
	for seed := range uint64(120) {
		opts := goaptest.ExploreOptions{Faults: 1, Invariants: invariants}
		if seed%2 == 0 {
			opts.Faults, opts.Crashes = 2, goaptest.None
		}
		found := goaptest.Explore(t, randomScenario(rand.New(rand.NewPCG(seed, 1))), opts)
		require.False(t, t.Failed(), "seed %d", seed)
		for status, n := range found.Statuses {
			statuses[status] += n
		}
	}
	for _, status := range []graph.Status{graph.GoalAchieved, graph.NoPlan, graph.ActionFailed, graph.Terminated} {
		assert.Positive(t, statuses[status], status)
	}
}

func TestAJournalAddsUpToTheSameResultAfterJSON(t *testing.T) {
	sameAfterJSON := func(story *goaptest.Story) error {
		data, err := json.Marshal(story.Journal)
		require.NoError(t, err)
		var journal []event.Entry
		require.NoError(t, json.Unmarshal(data, &journal))
		result, err := graph.Replay(journal)
		require.NoError(t, err)

		before, _ := json.Marshal(story.Result)
		if after, _ := json.Marshal(result); !slices.Equal(before, after) {
			return fmt.Errorf("%s became %s", before, after)
		}
		return nil
	}
	for seed := range uint64(40) {
		opts := goaptest.ExploreOptions{Faults: 1, Crashes: goaptest.None, Invariants: []goaptest.Invariant{{Check: sameAfterJSON}}}
		goaptest.Explore(t, randomScenario(rand.New(rand.NewPCG(seed, 2))), opts)
	}
}
