package cases_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
)

// A fleet is a simulated world whose hosts come and go, and whose calls take random times. It knows what truly happened.
type fleet struct {
	random *rand.Rand
	// doomed says that an upgrade may fail for good.
	doomed bool
	listed []string
	joined int

	down     map[string]bool
	peak     int
	upgrades map[string]int
	upgraded map[string]bool // by idempotency key
}

func (f *fleet) oneIn(n int) bool { return f.random.IntN(n) == 0 }

func (f *fleet) reply(output goap.State, err error) sim.Reply {
	return sim.Reply{Output: output, Err: err, Took: time.Duration(f.random.IntN(60)) * time.Second}
}

func (f *fleet) sense(context.Context, goap.State) (goap.State, error) {
	if f.oneIn(12) && len(f.listed) > 0 {
		i := f.random.IntN(len(f.listed))
		f.listed = slices.Delete(f.listed, i, i+1)
	}
	for f.joined < 3 || f.joined < 6 && f.oneIn(12) {
		f.joined++
		f.listed = append(f.listed, fmt.Sprint("web", f.joined))
	}
	return goap.State{"hosts": append([]string{}, f.listed...)}, nil
}

func (f *fleet) setDown(host string, down bool) {
	delete(f.down, host)
	if down {
		f.down[host] = true
	}
	f.peak = max(f.peak, len(f.down))
}

func (f *fleet) Execute(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	if f.oneIn(10) {
		return f.reply(nil, qos.NotApplied(errors.New("busy")))
	}
	switch host := call.Items["host"].ID; action.Template {
	case "upgrade":
		if f.doomed && f.oneIn(5) {
			return f.reply(nil, qos.Permanent(errors.New("broken")))
		}
		f.upgrades[host]++
		f.upgraded[call.Key] = true
	case "check":
		return f.reply(goap.State{"host.healthy": !f.oneIn(3)}, nil)
	default:
		f.setDown(host, action.Template == "drain")
	}
	return f.reply(nil, nil)
}

func (f *fleet) Reconcile(_ time.Time, _ *engine.Action, call engine.Call) (bool, sim.Reply) {
	return f.upgraded[call.Key], f.reply(nil, nil)
}

func (f *fleet) Compensate(_ time.Time, action *engine.Action, call engine.Call) sim.Reply {
	if host := call.Items["host"].ID; action.Template == "upgrade" {
		f.upgrades[host]--
	} else {
		f.setDown(host, action.Template != "drain")
	}
	return f.reply(nil, nil)
}

func fleetActions() []goap.ActionSpec {
	forHost := func(name string, needs goap.Conditions, effects goap.Effects) goap.ActionSpec {
		return goap.ActionSpec{
			Name: name, ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Preconditions: needs, Effects: effects, Cost: 1,
			Qos:        qos.ActionQos{MaxAttempts: 20, Idempotent: true},
			Compensate: func(context.Context, goap.State) error { return nil },
		}
	}
	back := goap.Effects{"host.drained": false, "host.done": true, "down": goap.Add(-1)}
	upgrade := forHost("upgrade", goap.Conditions{"host.drained": true}, goap.Effects{"host.upgraded": true})
	upgrade.Qos = qos.ActionQos{MaxAttempts: 20}
	upgrade.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { return nil, false, nil }
	check := forHost("check", goap.Conditions{"host.upgraded": true}, goap.Effects{"host.healthy": goap.Outcomes(true, false)})
	check.Compensate = nil
	return []goap.ActionSpec{
		forHost("drain", goap.Conditions{"host.drained": false}, goap.Effects{"host.drained": true, "down": goap.Add(1)}),
		upgrade, check,
		forHost("enable", goap.Conditions{"host.drained": true, "host.healthy": true}, back),
		forHost("put_back", goap.Conditions{"host.drained": true, "host.healthy": false}, back),
	}
}

func TestARollingUpgradeOfAChangingFleetKeepsItsPromisesThroughCrashes(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 15))
		f := &fleet{random: r, doomed: seed%4 == 0, down: map[string]bool{}, upgrades: map[string]int{}, upgraded: map[string]bool{}}
		capacity := 1 + r.IntN(3)
		cfg := graph.Config{
			Parallel: 1 + r.IntN(4), Sensors: []graph.Sensor{f.sense},
			Planning: goap.PlanOptions{Capacity: goap.Resources{"down": float64(capacity)}},
		}
		s, err := sim.New(fleetActions(), cfg, goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.done": true}}, nil)
		require.NoError(t, err)
		run, err := s.Run(t.Context(), &sim.Trial{World: f, Record: true, Write: func() sim.Fate {
			if f.oneIn(20) {
				return sim.CrashBefore + sim.Fate(r.IntN(2))
			}
			return sim.Stored
		}})
		require.NoError(t, err, "seed %d", seed)

		assert.True(t, run.Status == event.GoalAchieved || f.doomed && run.Status == event.ActionFailed, "seed %d: %s: %s", seed, run.Status, run.Reason)
		assert.LessOrEqual(t, f.peak, capacity, "seed %d", seed)
		assert.Empty(t, f.down, "seed %d", seed)
		for host, n := range f.upgrades {
			assert.LessOrEqual(t, n, 1, "seed %d: %s", seed, host)
		}
		for _, host := range f.listed {
			assert.Equal(t, run.Status == event.GoalAchieved, f.upgrades[host] == 1, "seed %d: %s", seed, host)
		}
	}
}
