package goap_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

// task is all the input of a plan. The functions below generate tasks in the
// shapes that agents have, for tests and benchmarks.
type task struct {
	actions []goap.ActionSpec
	state   goap.State
	goal    goap.Conditions
	opts    goap.PlanOptions
}

type (
	needs = goap.Conditions
	gives = goap.Effects
)

func act(name string, cost float64, pre needs, effects gives) goap.ActionSpec {
	return goap.ActionSpec{Name: name, Cost: cost, Preconditions: pre, Effects: effects}
}

func (t *task) add(name string, cost float64, pre needs, effects gives) {
	t.actions = append(t.actions, act(name, cost, pre, effects))
}

func (t task) planOn(p *goap.Planner) (*goap.Plan, error) {
	return p.Plan(context.Background(), t.state, t.goal, t.opts)
}

func (t task) planner(tb testing.TB) *goap.Planner {
	tb.Helper()
	p, err := goap.NewPlanner(t.actions)
	require.NoError(tb, err)
	return p
}

// plan returns a plan that it has replayed.
func (t task) plan(tb testing.TB) *goap.Plan {
	tb.Helper()
	plan, err := t.planOn(t.planner(tb))
	require.NoError(tb, err)
	byName, state := map[string]goap.ActionSpec{}, t.state.Clone()
	for _, a := range t.actions {
		byName[a.Name] = a
	}
	for _, name := range plan.Names() {
		require.True(tb, byName[name].Preconditions.Holds(state), "%s cannot run", name)
		byName[name].Effects.Predict(state)
	}
	require.True(tb, t.goal.Holds(state), "the plan does not reach the goal")
	return plan
}

func (t task) noPlan(tb testing.TB) (none *goap.NoPlanError) {
	tb.Helper()
	plan, err := t.planOn(t.planner(tb))
	require.ErrorAs(tb, err, &none)
	require.Nil(tb, plan)
	return none
}

func id(prefix string, numbers ...int) string {
	for _, n := range numbers {
		prefix += fmt.Sprint("_", n)
	}
	return prefix
}

func seeded() *rand.Rand           { return rand.New(rand.NewPCG(7, 7)) }
func dollars(r *rand.Rand) float64 { return float64(10+r.IntN(390)) / 1000 }

// hunter is a game character's decision among eleven actions.
func hunter() (t task) {
	t.add("track", 1, needs{"tracked": false}, gives{"tracked": true})
	t.add("take_bow", 1, needs{"bow": false}, gives{"bow": true, "hidden": false})
	t.add("take_arrow", 2, needs{"arrow": false}, gives{"arrow": true, "hidden": false})
	t.add("nock", 4, needs{"bow": true, "arrow": true}, gives{"nocked": true, "arrow": false})
	t.add("hide", 1, needs{"tracked": true}, gives{"hidden": true, "near": false})
	t.add("draw", 3, needs{"nocked": true, "hidden": true}, gives{"drawn": true})
	t.add("shoot", 4, needs{"drawn": true, "nocked": true}, gives{"game": true, "drawn": false, "nocked": false})
	t.add("stalk", 5, needs{"tracked": true}, gives{"near": true, "hidden": false})
	t.add("wrestle", 7, needs{"near": true}, gives{"game": true, "tired": true})
	t.add("rest", 6, needs{"tired": true, "hidden": true}, gives{"tired": false})
	t.add("cook", 5, needs{"game": true}, gives{"fed": true})
	t.goal = needs{"game": true, "fed": true, "tired": false}
	return t
}

// pipeline has stages in a row, each with several providers. The cheaper one is,
// the more seconds it uses.
func pipeline(stages, providers int) (t task) {
	r := seeded()
	for s := range stages {
		for p := range providers {
			cost := dollars(r)
			t.add(id("provider", s, p), cost, needs{id("stage", s): true}, gives{id("stage", s+1): true})
			t.actions[len(t.actions)-1].Uses = goap.Resources{"seconds": float64(int(10 * (0.5 - cost) * (1 + r.Float64())))}
		}
	}
	t.state, t.goal = goap.State{id("stage", 0): true}, needs{id("stage", stages): true}
	return t
}

// catalogue has tools that make data of one layer from data of the one before.
func catalogue(tools int) (t task) {
	const layers = 6
	r, width := seeded(), max(tools/12, 2)
	t.state = goap.State{}
	for i := range width {
		t.state[id("data", 0, i)] = true
	}
	for i := range tools {
		layer := i % layers
		inputs := needs{id("data", layer, r.IntN(width)): true}
		if r.IntN(3) == 0 {
			inputs[id("data", layer, r.IntN(width))] = true
		}
		t.add(id("tool", i), dollars(r), inputs, gives{id("data", layer+1, i/layers%width): true})
	}
	t.goal = needs{id("data", layers, 0): true, id("data", layers, 1): true}
	return t
}

// upgrade takes hosts out of service one at a time, to patch them from a shared
// build or to reinstall them. It also returns the least cost.
func upgrade(hosts int) (t task, least float64) {
	r := seeded()
	t.state, t.goal = goap.State{}, needs{}
	withBuild, without := 5.0, 0.0
	t.add("build", withBuild, nil, gives{"built": true})
	for h := range hosts {
		host, current := id("host", h), id("current", h)
		patch, reinstall := float64(2+r.IntN(5)), float64(4+r.IntN(5))
		t.add(id("stop", h), 1, needs{host: "up", "busy": false}, gives{host: "down", "busy": true})
		t.add(id("patch", h), patch, needs{host: "down", "built": true}, gives{current: true})
		t.add(id("reinstall", h), reinstall, needs{host: "down"}, gives{current: true})
		t.add(id("start", h), 1, needs{host: "down"}, gives{host: "up", "busy": false})
		t.state[host], t.goal[host], t.goal[current] = "up", "up", true
		withBuild, without = withBuild+2+min(patch, reinstall), without+2+reinstall
	}
	return t, min(withBuild, without)
}

// bakery makes loaves from counted ingredients.
func bakery(loaves int) (t task) {
	add := func(n float64) goap.Increment { return goap.Add(n).Min(0).Max(100) }
	t.add("reap", 2, nil, gives{"grain": add(1)})
	t.add("gather", 3, nil, gives{"fuel": add(1)})
	t.add("buy_scythe", 1, needs{"flour": goap.Gte(1)}, gives{"flour": add(-1), "scythe": true})
	t.add("mow", 2, needs{"scythe": true}, gives{"grain": add(3)})
	t.add("mill", 2, needs{"grain": goap.Gte(3)}, gives{"grain": add(-3), "flour": add(1)})
	t.add("bake", 1, needs{"flour": goap.Gte(2), "fuel": goap.Gte(1)}, gives{"flour": add(-2), "fuel": add(-1), "loaves": add(1)})
	t.goal = needs{"loaves": goap.Gte(float64(loaves))}
	return t
}

// puzzle is a shuffled square of sliding tiles: hard for any planner.
func puzzle(side int) (t task) {
	cells := side * side
	neighbours := func(c int) (list []int) {
		for _, n := range []int{c - side, c - 1, c + 1, c + side} {
			if n >= 0 && n < cells && (n/side == c/side || n%side == c%side) {
				list = append(list, n)
			}
		}
		return list
	}
	t.state, t.goal = goap.State{}, needs{}
	board := make([]int, cells) // the tile on each cell; 0 is the gap
	for tile := 1; tile < cells; tile++ {
		board[tile], t.goal[id("tile", tile)] = tile, tile
		for from := range cells {
			for _, to := range neighbours(from) {
				t.add(id("slide", tile, from, to), 1,
					needs{id("tile", tile): from, id("tile", 0): to}, gives{id("tile", tile): to, id("tile", 0): from})
			}
		}
	}
	r, gap := seeded(), 0
	for range 100 * cells {
		list := neighbours(gap)
		next := list[r.IntN(len(list))]
		board[gap], board[next], gap = board[next], 0, next
	}
	for cell, tile := range board {
		t.state[id("tile", tile)] = cell
	}
	return t
}

// lift takes each passenger from one floor to another. It has many actions, and
// many plans that look alike.
func lift(passengers int) (t task) {
	r, floors := seeded(), 2*passengers
	t.state, t.goal = goap.State{"floor": 0}, needs{}
	for from := range floors {
		for to := range floors {
			t.add(id("go", from, to), 1, needs{"floor": from}, gives{"floor": to})
		}
	}
	for p := range passengers {
		aboard, served := id("aboard", p), id("served", p)
		t.add(id("board", p), 1, needs{"floor": r.IntN(floors)}, gives{aboard: true})
		t.add(id("leave", p), 1, needs{"floor": r.IntN(floors), aboard: true}, gives{aboard: false, served: true})
		t.goal[served] = true
	}
	return t
}

// checklist has items that are each checked alone, or a few together.
func checklist(items int) (t task) {
	r := seeded()
	t.goal = needs{}
	for i := range items {
		t.goal[id("ok", i)] = true
		t.add(id("check", i), dollars(r), nil, gives{id("ok", i): true})
		if i%2 == 0 {
			some := gives{}
			for range 2 + r.IntN(3) {
				some[id("ok", r.IntN(items))] = true
			}
			t.add(id("suite", i), 2*dollars(r), nil, some)
		}
	}
	return t
}

// villager is a game character's decision among ten actions, with numbers in its state.
func villager() (t task) {
	t.state, t.goal = goap.State{"energy": 40, "hunger": 70, "coins": 1}, needs{"hunger": goap.Lte(20), "energy": goap.Gte(30)}
	tires := func(by float64) goap.Increment { return goap.Add(-by).Min(0) }
	t.add("go_home", 2, nil, gives{"at": "home"})
	t.add("go_wood", 3, nil, gives{"at": "wood"})
	t.add("go_market", 2, nil, gives{"at": "market"})
	t.add("sleep", 4, needs{"at": "home"}, gives{"energy": goap.Add(50).Max(100)})
	t.add("chop", 2, needs{"at": "wood", "energy": goap.Gte(20)}, gives{"logs": goap.Add(1).Max(3), "energy": tires(20)})
	t.add("forage", 5, needs{"at": "wood", "energy": goap.Gte(10)}, gives{"food": goap.Add(1).Max(3), "energy": tires(10)})
	t.add("sell", 1, needs{"at": "market", "logs": goap.Gte(1)}, gives{"logs": goap.Add(-1), "coins": goap.Add(3)})
	t.add("buy", 1, needs{"at": "market", "coins": goap.Gte(2)}, gives{"coins": goap.Add(-2), "food": goap.Add(1).Max(3)})
	t.add("eat", 1, needs{"food": goap.Gte(1)}, gives{"food": goap.Add(-1), "hunger": goap.Add(-30).Min(0)})
	t.add("light", 2, needs{"at": "home", "logs": goap.Gte(1)}, gives{"logs": goap.Add(-1), "warm": true})
	return t
}

// wishing adds three soft goals.
func (t task) wishing(a, b, c needs) task {
	t.opts.Soft = []goap.SoftGoal{{Name: "a", Conditions: a, Weight: 6}, {Name: "b", Conditions: b, Weight: 3}, {Name: "c", Conditions: c, Weight: 1}}
	return t
}

// characters are the decisions of games: with booleans, with numbers, and each again with soft goals.
func characters() []namedTask {
	return []namedTask{
		{"game-11", hunter()},
		{"game-numbers", villager()},
		{"game-soft-goals", hunter().wishing(needs{"hidden": true}, needs{"bow": true}, needs{"arrow": true})},
		{"game-both", villager().wishing(needs{"warm": true}, needs{"at": "home"}, needs{"coins": goap.Gte(1)})},
	}
}
