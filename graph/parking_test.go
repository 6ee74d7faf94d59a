package graph_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// backsOff returns an action that fails once, and is retried after a wait.
func backsOff(name string, wait time.Duration, needs ...string) goap.ActionSpec {
	action := step(name, func(ctx context.Context, _ goap.State) (goap.State, error) {
		return nil, map[bool]error{true: errBroken}[graph.CallFrom(ctx).Attempt == 1]
	}, needs...)
	action.Qos = qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: wait}
	return action
}

func isLeased(t *testing.T, store graph.Store, id string) bool {
	lease, err := store.Acquire(t.Context(), id, func(graph.Signal) {})
	if err == nil {
		require.NoError(t, lease.Release(t.Context()))
	}
	return err != nil
}

func TestAParkedRunHoldsNoLeaseAndWakesAtItsTimeAlsoAfterARestart(t *testing.T) {
	for _, wait := range []time.Duration{1100 * time.Millisecond, 2500 * time.Millisecond, time.Hour + 7*time.Millisecond} {
		for _, restart := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				store, due := newLasting(), time.Now().Add(wait)
				g := build(t, graph.Config{Store: store}, backsOff("a", wait))
				w := hire(t, g, graph.WorkerOptions{})
				w.start("r", "a")
				parked := load(t, store, "r")
				assert.Equal(t, graph.Running, parked.Status)
				assert.WithinDuration(t, due, parked.ParkedUntil, 0)
				assert.False(t, isLeased(t, store, "r"))
				require.NoError(t, w.Resume(t.Context(), "r"))
				assert.Equal(t, parked, load(t, store, "r"), "it is running already")

				if restart {
					require.NoError(t, w.stop())
					w = hire(t, g, graph.WorkerOptions{})
				}
				result, err := w.Wait(t.Context(), "r")
				require.NoError(t, err)
				assert.WithinDuration(t, due, result.Attempts[1].Started, 0)
				assert.Zero(t, result.ParkedUntil)
			})
		}
	}
}

type parcel struct{ Weight int }

func TestARunIsParkedOnlyIfItsStateComesBackUnchanged(t *testing.T) {
	for name, c := range map[string]struct {
		value       any
		overwritten bool
		opts        graph.WorkerOptions
		parked      bool
	}{
		"plain data":             {value: map[string]any{"n": 3, "x": 0.5, "list": []any{"a", true, nil}}, parked: true},
		"a struct":               {value: parcel{2}},
		"a whole float":          {value: 3.0},
		"a struct for an undo":   {value: parcel{2}, overwritten: true},
		"a struct, by its leave": {value: parcel{2}, opts: graph.WorkerOptions{ParkAnyState: true}, parked: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			pack := step("pack", func(context.Context, goap.State) (goap.State, error) { return goap.State{"v": c.value}, nil })
			label := step("label", succeed, "pack")
			if pack.Compensate = undo; c.overwritten {
				label.Effects["v"] = "gone"
			}
			var found any
			check := step("check", func(_ context.Context, s goap.State) (goap.State, error) { found = s["v"]; return nil, nil }, "ship")
			store := newLasting()
			w := hire(t, build(t, graph.Config{Store: store}, pack, label, backsOff("ship", time.Minute, "label"), check), c.opts)
			w.start("r", "check")
			assert.Equal(t, c.parked, !isLeased(t, store, "r"), name)
			_, err := w.Wait(t.Context(), "r")
			require.NoError(t, err)
			if !c.overwritten && !c.opts.ParkAnyState {
				assert.Equal(t, c.value, found, name)
			}
		})
	}
}

func TestARunThatWaitsInMemoryHoldsNoWorker(t *testing.T) {
	for wait, store := range map[time.Duration]func() graph.Store{
		time.Minute: func() graph.Store { return durable{graph.NewMemoryStore()} }, 500 * time.Millisecond: newLasting,
	} {
		synctest.Test(t, func(t *testing.T) {
			store := store()
			w := hire(t, build(t, graph.Config{Store: store}, backsOff("a", wait), step("slow", takes(2*time.Minute))), graph.WorkerOptions{Concurrency: 1})
			w.start("r", "a")
			w.start("slow", "slow")
			assert.True(t, isLeased(t, store, "r"))
			result, err := w.Wait(t.Context(), "r")
			require.NoError(t, err)
			assert.Equal(t, 2*time.Minute, result.Attempts[1].Started.Sub(result.Created), "it needs a worker again")
		})
	}
}

func TestInvokeKeepsItsRunThroughAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newLasting()
		g := build(t, graph.Config{Store: store}, backsOff("a", time.Hour))
		hire(t, g, graph.WorkerOptions{})
		result, err := g.Invoke(t.Context(), want("a"), goap.State{"parcel": parcel{2}})
		require.NoError(t, err)
		assert.Equal(t, parcel{2}, result.State["parcel"])
	})
}

func TestAParkedWaitCountsTowardTheWallClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := graph.Config{Store: newLasting(), Policy: policy.MaxWallClock(90 * time.Minute)}
		w := hire(t, build(t, cfg, backsOff("a", time.Hour), backsOff("b", time.Hour, "a")), graph.WorkerOptions{})
		w.start("r", "b")
		result, _ := w.Wait(t.Context(), "r")
		assert.Contains(t, result.Reason, "waiting 1h0m0s for b would pass the deadline")
	})
}

func TestAParkedRunIsPausedOrCancelledEvenByAGraphThatLacksItsActions(t *testing.T) {
	for _, knowsActions := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			store, hold := newLasting(), step("hold", succeed)
			hold.Compensate = undo
			g := build(t, graph.Config{Store: store}, hold, backsOff("a", time.Hour, "hold"))
			w := hire(t, g, graph.WorkerOptions{})
			w.start("paused", "a")
			w.start("cancelled", "a")
			if !knowsActions {
				g = build(t, graph.Config{Store: store})
			}
			_, err := g.Pause(t.Context(), "paused")
			require.NoError(t, err)
			_, err = g.Cancel(t.Context(), "cancelled")
			require.NoError(t, err)

			time.Sleep(2 * time.Second)
			assert.Equal(t, []string{"hold"}, load(t, store, "cancelled").Compensated)
			assert.Equal(t, event.PausedByRequest, load(t, store, "paused").PauseCause)
			time.Sleep(2 * time.Hour)
			assert.Len(t, load(t, store, "paused").Attempts, 2)
		})
	}
}

func TestAPauseThatComesAsARunIsParkedIsNotLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newLasting()
		pause := func(ctx context.Context, entry event.Entry) {
			if entry.Event.Kind() == "parked" {
				_, err := store.Signal(ctx, entry.Run, graph.SignalPause)
				assert.NoError(t, err)
			}
		}
		hire(t, build(t, graph.Config{Store: store, Listeners: []graph.Listener{pause}}, backsOff("a", time.Hour)), graph.WorkerOptions{}).start("r", "a")
		assert.Equal(t, graph.Paused, load(t, store, "r").Status)
	})
}

func TestARunThatWasParkedBeforeTheClockWasSetBackDoesNotStall(t *testing.T) {
	store := newLasting()
	g := build(t, graph.Config{Store: store}, backsOff("a", time.Hour))
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(1000 * time.Hour)
		hire(t, g, graph.WorkerOptions{}).start("r", "a")
	})
	synctest.Test(t, func(t *testing.T) { // whose clock begins afresh
		began := time.Now()
		_, err := hire(t, g, graph.WorkerOptions{}).Wait(t.Context(), "r")
		require.NoError(t, err)
		assert.Equal(t, time.Hour, time.Since(began))
	})
}

func TestASensorThatKeepsFailingPausesItsRunThoughItAsksForLongWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := func(context.Context, goap.State) (goap.State, error) {
			return nil, qos.RetryAfter(errBroken, 10*time.Second)
		}
		w := hire(t, build(t, graph.Config{Store: newLasting(), Sensors: []graph.Sensor{busy}}, step("a", succeed)), graph.WorkerOptions{})
		w.start("r", "a")
		result, _ := w.Wait(t.Context(), "r")
		assert.Equal(t, event.PausedBySensor, result.PauseCause)
	})
}
