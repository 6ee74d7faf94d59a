package sim_test

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// coin is a world in which a third of the attempts fail. It has no reconciles and no undos.
type coin struct {
	sim.World
	random *rand.Rand
}

func (c coin) Execute(time.Time, *engine.Action, engine.Call) sim.Reply {
	if c.random.IntN(3) == 0 {
		return sim.Reply{Err: errors.New("tails")}
	}
	return sim.Reply{}
}

func TestRememberedPlansGiveTheSameJournalsAsFreshOnes(t *testing.T) {
	actions := []goap.ActionSpec{
		{Name: "buy", Effects: goap.Effects{"n": goap.Add(2)}, Cost: 1, Uses: goap.Resources{"usd": 1}},
		{Name: "make", Effects: goap.Effects{"n": goap.Add(1)}, Cost: 2},
		{Name: "sell", Preconditions: goap.Conditions{"n": goap.Gte(4)}, Effects: goap.Effects{"sold": true}, Cost: 1},
	}
	goal := goals.Sequence(goals.GoalSpec{Conditions: goap.Conditions{"n": goap.Gte(4)}}, goals.GoalSpec{Conditions: goap.Conditions{"sold": true}})
	s, err := sim.New(actions, graph.Config{Planning: goap.PlanOptions{Budget: goap.Resources{"usd": 3}}}, goal, goap.State{"doc": []int{1}})
	require.NoError(t, err)

	remembering, fresh := sim.Trial{Record: true}, sim.Trial{Record: true, Planned: func(*goap.Plan) {}}
	for seed := range uint64(300) {
		for _, trial := range []*sim.Trial{&remembering, &fresh} {
			trial.World = coin{random: rand.New(rand.NewPCG(seed, 0))}
			_, err := s.Run(t.Context(), trial)
			require.NoError(t, err)
		}
		require.Equal(t, fresh.Journal, remembering.Journal, "seed %d", seed)
	}
}
