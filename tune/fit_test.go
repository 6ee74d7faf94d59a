package tune_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

// record makes real runs, ten seconds apart, of actions whose attempts go as attempt says.
func record(t *testing.T, actions []goap.ActionSpec, runs int, attempt func(ctx context.Context, action string) error) (entries []event.Entry) {
	synctest.Test(t, func(t *testing.T) {
		for i, a := range actions {
			actions[i].Execute = func(ctx context.Context, _ goap.State) (goap.State, error) { return nil, attempt(ctx, a.Name) }
		}
		g, err := graph.New(actions, graph.Config{Listeners: []graph.Listener{func(_ context.Context, e event.Entry) { entries = append(entries, e) }}})
		require.NoError(t, err)
		for range runs {
			_, _ = g.Invoke(t.Context(), done(1), goap.State{}) // some runs fail, and are recorded too
			time.Sleep(10 * time.Second)
		}
	})
	return entries
}

func TestFitTellsTheKindsOfErrorApartAndInventsNoOutages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	actions := []goap.ActionSpec{route("call", 1, qos.ActionQos{MaxAttempts: 3, Idempotent: true, Timeout: time.Second})}
	entries := record(t, actions, 2000, func(ctx context.Context, _ string) error {
		time.Sleep(100*ms + time.Duration(random.Int64N(int64(200*ms))))
		switch luck := random.Float64(); {
		case luck < 0.2:
			return errors.New("plain")
		case luck < 0.3:
			return qos.RetryAfter(errors.New("busy"), 2*time.Second)
		case luck < 0.35:
			<-ctx.Done()
			return ctx.Err()
		}
		return nil
	})
	fitted := tune.Fit(append(actions, route("unused", 9, qos.Retry)), entries)
	p := fitted.Model["call"]
	assert.InDelta(t, 0.2, p.FailureRate, 0.025)
	assert.InDelta(t, 0.1, p.RefusalRate, 0.02)
	assert.InDelta(t, 0.05, p.TimeoutRate, 0.015)
	assert.InDelta(t, 200*ms, p.Latency, float64(10*ms))
	assert.InDelta(t, 298*ms, p.LatencyP99, float64(3*ms))
	assert.Equal(t, 2*time.Second, p.RetryAfter)
	assert.Zero(t, p.Outages)
	assert.Len(t, fitted.Model, 1)

	twice := slices.Concat(entries, entries)
	slices.Reverse(twice)
	assert.Equal(t, fitted, tune.Fit(actions, twice))
}

func TestFitFindsTheOutagesOfAGroupAmongChanceFailures(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	actions := []goap.ActionSpec{route("login", 1, idempotent(3)), route("call", 1, idempotent(3))}
	actions[0].Group, actions[0].Effects = "api", goap.Effects{"in": true}
	actions[1].Group, actions[1].Preconditions = "api", goap.Conditions{"in": true}

	var until time.Time
	down := true
	entries := record(t, actions, 3000, func(_ context.Context, action string) error {
		if until.IsZero() {
			until = time.Now()
		}
		for !until.After(time.Now()) {
			down = !down
			until = until.Add(time.Duration(random.ExpFloat64() * map[bool]float64{false: 200e9, true: 40e9}[down]))
		}
		defer time.Sleep(50 * ms)
		switch {
		case down:
			return qos.Unknown(errors.New("bad gateway"))
		case action == "call" && random.Float64() < 0.2:
			return errors.New("plain")
		}
		return nil
	})
	model := tune.Fit(actions, entries).Model
	call := model["call"]
	assert.InEpsilon(t, 200, call.Outages.MeanUp.Seconds(), 0.25)
	assert.InEpsilon(t, 40, call.Outages.MeanDown.Seconds(), 0.25)
	assert.Equal(t, fault.Unknown, call.Outages.As)
	assert.InDelta(t, 0.2, call.ErrorRate(), 0.03)
	assert.InDelta(t, 0, model["login"].ErrorRate(), 0.01)
	assert.Equal(t, call.Outages, model["login"].Outages)
}

func TestFitGivesAValidModelFromAnyFewAttempts(t *testing.T) {
	actions := []goap.ActionSpec{route("call", 1, qos.Retry)}
	assert.Empty(t, tune.Fit(actions, nil).Model)
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var entries []event.Entry
		now, failing := time.Unix(0, 0), false
		for seq := range 1 + random.IntN(60) {
			now, failing = now.Add(time.Duration(random.Int64N(2)<<random.IntN(56))), failing != (random.IntN(12) == 0)
			e := event.AttemptFinished{Action: "call", Outcome: event.OutcomeSucceeded, Took: time.Duration(random.Int64N(3)-1) << random.IntN(56)}
			if failing {
				e.Outcome, e.Failure.NotApplied = event.OutcomeFailed, random.IntN(2) == 0
			}
			entries = append(entries, event.Entry{Seq: seq, Time: now, Event: e})
		}
		_, err := tune.Fit(actions, entries).Model.Resolve(actions)
		assert.NoError(t, err, "seed %d", seed)
	}
}
