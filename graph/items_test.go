package graph_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/peakheap"
	"github.com/goapher/goapher/qos"
)

func forHost(name string, needs goap.Conditions, effects goap.Effects, run execute) goap.ActionSpec {
	return goap.ActionSpec{
		Name: name, ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Preconditions: needs, Effects: effects, Cost: 1, Execute: run,
	}
}

// rollingUpgrade has drain, upgrade, check and enable, in that order.
func rollingUpgrade(run execute) []goap.ActionSpec {
	actions := []goap.ActionSpec{
		forHost("drain", goap.Conditions{"host.drained": false}, goap.Effects{"host.drained": true, "down": goap.Add(1)}, run),
		forHost("upgrade", goap.Conditions{"host.drained": true}, goap.Effects{"host.upgraded": true}, run),
		forHost("check", goap.Conditions{"host.upgraded": true}, goap.Effects{"host.healthy": true}, run),
		forHost("enable", goap.Conditions{"host.drained": true, "host.healthy": true},
			goap.Effects{"host.drained": false, "host.done": true, "down": goap.Add(-1)}, run),
	}
	actions[1].Qos = qos.FireOnce
	return actions
}

func hosts(n int) goap.State {
	list := make([]any, n)
	for i := range list {
		list[i] = fmt.Sprint("web", i)
	}
	return goap.State{"hosts": list}
}

func downAtMost(n float64, parallel int) graph.Config {
	return graph.Config{Parallel: parallel, Planning: goap.PlanOptions{Capacity: goap.Resources{"down": n}}}
}

// calls notes the attempts and the undos of a run.
type calls struct {
	mu   sync.Mutex
	made []string
}

func (c *calls) note(call string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.made = append(c.made, call)
}

func (c *calls) execute(ctx context.Context, _ goap.State) (goap.State, error) {
	c.note(graph.CallFrom(ctx).Action)
	return nil, nil
}

func (c *calls) undo(ctx context.Context, _ goap.State) error {
	c.note("-" + graph.CallFrom(ctx).Action + "@" + graph.ItemsFrom(ctx)["host"].ID)
	return nil
}

func (c *calls) String() string { return strings.Join(c.made, " ") }

func TestASlowItemHoldsUpOnlyItsOwnPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		actions := rollingUpgrade(succeed)
		actions[1].Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
			if graph.ItemsFrom(ctx)["host"].ID == "web0" {
				return takes(4*time.Minute)(ctx, s)
			}
			return takes(time.Minute)(ctx, s)
		}
		result, err := build(t, downAtMost(3, 8), actions...).Invoke(t.Context(), want("hosts.*.done"), hosts(9))
		require.NoError(t, err)
		assert.Equal(t, 4*time.Minute, took(result), "eight hosts share two places while the first is at work")
	})
}

// Each host has a weight, some must be down together, and steps take random times and fail at random.
func TestACapacityHoldsAgainstALedger(t *testing.T) {
	const capacity = 4
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			r, down, peak := rand.New(rand.NewPCG(seed, 3)), 0, 0
			count := func(ctx context.Context, at string, sign int) (time.Duration, bool) {
				mu.Lock()
				defer mu.Unlock()
				if strings.HasPrefix(graph.CallFrom(ctx).Action, at) {
					down += sign * goap.Key[int]("weight").Get(graph.ItemsFrom(ctx)["host"].Fields)
					peak = max(peak, down)
				}
				return time.Duration(r.IntN(60)) * time.Second, r.IntN(8) == 0
			}
			actions := rollingUpgrade(func(ctx context.Context, _ goap.State) (goap.State, error) {
				wait, fails := count(ctx, "drain", 1)
				time.Sleep(wait)
				if fails {
					count(ctx, "drain", -1)
					return nil, qos.NotApplied(errBroken)
				}
				count(ctx, "enable", -1)
				return nil, nil
			})
			actions[0].Effects["down"], actions[3].Effects["down"] = goap.AddKey("host.weight"), goap.SubtractKey("host.weight")
			actions[1].Qos, actions[2].Qos = qos.ActionQos{}, qos.Retry
			actions[1].PerItem = func(a *goap.ActionSpec, items goap.Items) {
				if pair := items["host"].Fields["pair"]; pair != nil {
					a.Preconditions[fmt.Sprintf("hosts.%v.drained", pair)] = true
				}
			}
			var list []any
			for i := range 6 {
				list = append(list, map[string]any{"id": i, "weight": 1 + r.IntN(2)})
			}
			list[r.IntN(3)].(map[string]any)["pair"] = 3 + r.IntN(3)

			goal := goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.done": true, "down": 0}, MaxReplans: 100}
			result, err := build(t, downAtMost(capacity, 2+r.IntN(6)), actions...).Invoke(t.Context(), goal, goap.State{"hosts": list})
			require.NoError(t, err, "seed %d", seed)
			assert.LessOrEqual(t, peak, capacity, "seed %d", seed)
			assert.Zero(t, down, "seed %d", seed)
			assert.EqualValues(t, 0, result.State["down"])
		})
	}
}

func TestARollbackKeepsToTheCapacity(t *testing.T) {
	var c calls
	actions := rollingUpgrade(c.execute)
	actions[0].Compensate = c.undo
	actions[1].Qos = qos.ActionQos{Idempotent: true}
	actions[1].Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		if graph.ItemsFrom(ctx)["host"].ID == "web1" {
			return nil, qos.Permanent(errBroken)
		}
		return nil, nil
	}
	result, _ := build(t, downAtMost(1, 1), actions...).Invoke(t.Context(), want("hosts.*.done"), hosts(3))
	assert.Equal(t, graph.ActionFailed, result.Status)
	assert.Equal(t, "drain/web0 check/web0 enable/web0 drain/web1 -drain/web1@web1", c.String(), "web0 is up again, so its drain is not undone")
	assert.EqualValues(t, 0, result.State["down"])
}

func TestAListMayChangeInMidRun(t *testing.T) {
	var c calls
	actions := rollingUpgrade(c.execute)
	for i := range actions {
		actions[i].Compensate = c.undo
	}
	cfg := graph.Config{Store: graph.NewMemoryStore(), Sensors: []graph.Sensor{func(_ context.Context, s goap.State) (goap.State, error) {
		if s["hosts.b.drained"] == true || s["hosts.c.drained"] != nil {
			return goap.State{"hosts": []string{"c"}}, nil
		}
		return nil, nil
	}}}
	result, err := build(t, cfg, actions...).Invoke(t.Context(), want("hosts.*.done"), goap.State{"hosts": []string{"a", "b"}})
	require.NoError(t, err)
	assert.Equal(t, "drain/a upgrade/a check/a enable/a drain/b drain/c upgrade/c check/c enable/c -drain/b@b", c.String(),
		"what was finished for an item that has left stays, and what was half done is undone")
	assert.Zero(t, result.Replans)
}

func TestAFieldGivesItsKeyOnlyTheFirstValue(t *testing.T) {
	var c calls
	g := build(t, graph.Config{},
		forHost("unlock", goap.Conditions{"host.lock": goap.Present()}, goap.Effects{"host.lock": nil}, c.execute),
		forHost("try", goap.Conditions{"host.lock": nil}, goap.Effects{"host.done": true}, failWith(qos.Permanent(errBroken))),
		forHost("wipe", goap.Conditions{"host.lock": nil, "host.id": goap.Not("db")}, goap.Effects{"host.done": true}, c.execute))
	result, err := g.Invoke(t.Context(), want("hosts.*.done"), goap.State{"hosts": []any{map[string]any{"id": "a", "lock": "ops"}}})
	require.NoError(t, err)
	assert.Equal(t, "unlock/a wipe/a", c.String())
	assert.Equal(t, 1, result.Replans)
}

func TestABadListIsRefusedWhereverItComesFrom(t *testing.T) {
	const refusal = `items 1 and 2 of the list "hosts" have the same id, "a"`
	twice := func(context.Context, goap.State) (goap.State, error) {
		return goap.State{"hosts": []string{"a", "a"}}, nil
	}
	bad, _ := twice(t.Context(), nil)
	inventory := goap.ActionSpec{Name: "inventory", Effects: goap.Effects{"hosts": goap.Produced()}, RequireApproval: true, Execute: twice}
	g := stored(t, append(rollingUpgrade(fail), inventory)...)

	result, err := g.Invoke(t.Context(), want("hosts.*.done"), bad)
	require.EqualError(t, err, refusal)
	assert.Nil(t, result, "no run was made")

	result, _ = g.Invoke(t.Context(), want("hosts.*.done"), nil)
	_, err = g.Approve(t.Context(), result.ID, bad)
	require.EqualError(t, err, refusal)
	result, err = g.Approve(t.Context(), result.ID, nil)
	require.ErrorContains(t, err, refusal)
	assert.NotContains(t, result.State, "hosts")

	synctest.Test(t, func(t *testing.T) {
		result, err = build(t, graph.Config{Sensors: []graph.Sensor{twice}}, rollingUpgrade(fail)...).Invoke(t.Context(), want("hosts.*.done"), nil)
		require.ErrorContains(t, err, refusal)
		assert.Equal(t, graph.Paused, result.Status)
	})
}

func BenchmarkRollingUpgrade(b *testing.B) {
	for _, n := range []int{100, 1000} {
		actions, cfg, goal := rollingUpgrade(succeed), downAtMost(10, 16), want("hosts.*.done")
		planner, err := goap.NewPlanner(append(actions,
			forHost("reinstall", goap.Conditions{"host.drained": true}, goap.Effects{"host.upgraded": true, "host.wiped": true}, succeed)))
		require.NoError(b, err)
		plan := func(state goap.State, exclude ...string) func(*testing.B) {
			return func(b *testing.B) {
				opts := cfg.Planning
				opts.Exclude = exclude
				for b.Loop() {
					_, err := planner.Plan(b.Context(), state, goal.Conditions, opts)
					require.NoError(b, err)
				}
			}
		}
		b.Run(fmt.Sprint("plan/", n), plan(hosts(n)))

		begun := hosts(n)
		for i := range 10 {
			begun[fmt.Sprintf("hosts.web%d.drained", i)], begun["down"] = true, i+1
		}
		b.Run(fmt.Sprint("replan/", n), plan(begun, "upgrade/web3", "reinstall/web4"))

		for _, parallel := range []int{1, 16} {
			b.Run(fmt.Sprintf("run/%d/parallel=%d", n, parallel), func(b *testing.B) {
				cfg := downAtMost(10, parallel)
				g := build(b, cfg, actions...)
				peakheap.Loop(b, func() {
					_, err = g.Invoke(b.Context(), goal, hosts(n))
					require.NoError(b, err)
				})
				var journal bytes.Buffer
				cfg.Listeners = []graph.Listener{func(_ context.Context, e event.Entry) { assert.NoError(b, json.NewEncoder(&journal).Encode(e)) }}
				_, err = build(b, cfg, actions...).Invoke(b.Context(), goal, hosts(n))
				require.NoError(b, err)
				b.ReportMetric(float64(journal.Len()), "journal-B")
			})
		}
	}
}

func TestANumberThatAnActionCannotTakeIsRefusedWhereverItComesFrom(t *testing.T) {
	for _, bad := range []any{"12", -5} {
		quote := goap.ActionSpec{Name: "quote", Effects: goap.Effects{"price": goap.AnyOutcome()}, Qos: qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: 1}}
		quote.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
			return goap.State{"price": []any{bad, 12}[graph.CallFrom(ctx).Attempt-1]}, nil
		}
		buy := step("buy", succeed)
		buy.CostKey = "price"
		g := build(t, graph.Config{}, quote, buy)
		result, err := g.Invoke(t.Context(), want("buy"), nil)
		require.NoError(t, err)
		assert.Equal(t, "quote:rejected quote:succeeded buy:succeeded", story(result))

		result, err = g.Invoke(t.Context(), want("buy"), goap.State{"price": bad})
		assert.Nil(t, result)
		assert.ErrorContains(t, err, `"price" must`)
	}
}

func TestAnActionCannotSetACounterBeyondItsCapacity(t *testing.T) {
	_, err := graph.New([]goap.ActionSpec{{Name: "a", Effects: goap.Effects{"down": 3}, Execute: succeed}}, downAtMost(2, 1))
	assert.ErrorContains(t, err, "keeps it from 0 to 2")
}

func TestALongRunLooksForARouteAfterUndoingOnlyWhereThereMayBeOne(t *testing.T) {
	for _, reinstalls := range []bool{false, true} {
		actions := rollingUpgrade(func(ctx context.Context, _ goap.State) (goap.State, error) {
			if graph.CallFrom(ctx).Action == "upgrade/web9" {
				return nil, errBroken
			}
			return nil, nil
		})
		for i := range actions {
			actions[i].Compensate = undo
		}
		if reinstalls { // only a host that has never been drained can be
			actions[0].Effects["host.touched"] = true
			actions = append(actions, forHost("reinstall", goap.Conditions{"host.touched": false}, goap.Effects{"host.done": true}, succeed))
			actions[4].Cost = 9
		}
		plans := 0
		actions = append(actions, goap.ActionSpec{Name: "count", Execute: succeed, CostFunc: func(goap.State) float64 { plans++; return 1 }})
		result, _ := build(t, downAtMost(2, 1), actions...).Invoke(t.Context(), want("hosts.*.done"), hosts(10))
		assert.Equal(t, reinstalls, result.Status == graph.GoalAchieved)
		assert.LessOrEqual(t, plans, 4)
	}
}
