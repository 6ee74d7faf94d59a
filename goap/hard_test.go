package goap_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/search"
)

// randomTriplets has three objects with two keys each, and two keys that they share. They have the same moves and goals,
// but for a flaw now and then.
func randomTriplets(r *rand.Rand) *model {
	d := dice{Rand: r, model: &model{}}
	for range 4 {
		d.kinds = append(d.kinds, []keyKind{flag, flag, color, gauge}[d.IntN(4)])
	}
	d.kinds = slices.Concat(d.kinds, d.kinds[2:], d.kinds[2:])
	for key := range d.kinds {
		d.start.values[key] = int16(d.value(key) * d.IntN(2))
	}
	of := func(object, key int) int {
		if key < 2 {
			return key
		}
		return key + 2*object
	}
	for range 3 + d.IntN(4) {
		pattern := d.move([]int{0, 1, 2, 3}, d.IntN(3), float64(d.IntN(4)))
		for object := range 3 {
			mv := pattern
			mv.needs, mv.changes = slices.Clone(mv.needs), slices.Clone(mv.changes)
			for i := range mv.needs {
				mv.needs[i].key = of(object, mv.needs[i].key)
			}
			for i := range mv.changes {
				mv.changes[i].key = of(object, mv.changes[i].key)
			}
			d.moves = append(d.moves, mv)
		}
	}
	for _, c := range d.checks([]int{2, 3}, 2) {
		for object := range 3 {
			d.goal = append(d.goal, check{of(object, c.key), c.value, c.op})
		}
	}
	switch flawed := &d.moves[d.IntN(len(d.moves))]; d.IntN(8) {
	case 0:
		flawed.cost++
	case 1:
		flawed.needs = nil
	case 2:
		flawed.changes[0] = d.change(flawed.changes[0].key)
	case 3:
		d.goal = d.goal[1:]
	}
	return d.model
}

// randomPacking has two hosts that must be started, and four jobs to put on them.
func randomPacking(r *rand.Rand) *model {
	d := dice{Rand: r, model: &model{kinds: []keyKind{flag, flag, gauge, gauge, flag, flag, flag, flag}}}
	for host := range 2 {
		d.start.values[2+host] = int16(2 + d.IntN(gaugeMax-1))
		d.moves = append(d.moves, move{changes: []change{{key: host, value: 1}}, cost: float64(1 + d.IntN(9)), rate: 1})
	}
	for job := 4; job < 8; job++ {
		size := 1 + d.IntN(2)
		for host := range 2 {
			needs := []check{{key: host, value: 1}, {2 + host, size, "gte"}}
			if d.oneIn(20) { // which then is no supply that must be opened, or none that runs out
				needs = needs[d.IntN(2):][:1]
			}
			d.moves = append(d.moves, move{needs: needs, changes: []change{{key: job, value: 1}, {2 + host, -size, true}}, cost: float64(d.IntN(3)) / 4, rate: 1})
		}
		d.goal = append(d.goal, check{key: job, value: 1})
	}
	return d.model
}

// A wrong symmetry or a wrong bound shows only where no other technique covers for it.
func TestSymmetryAndBranchingAgreeWithDijkstra(t *testing.T) {
	for _, c := range []struct {
		technique, with search.Technique
		random          func(*rand.Rand) *model
	}{
		{search.Symmetry, search.Tables, randomTriplets},
		{search.Symmetry, search.Cuts | search.Stubborn, randomTriplets},
		{search.Branching, search.Tables | search.Greedy, randomPacking},
	} {
		t.Run(fmt.Sprintf("%b", c.technique|c.with), func(t *testing.T) {
			t.Parallel()
			used := 0
			for seed := range uint64(1000) {
				r := rand.New(rand.NewPCG(seed, uint64(c.with)))
				m := c.random(r)
				least, ok := m.dijkstra(400)
				if !ok {
					continue
				}
				task, seen := m.task(), search.Technique(0)
				p := task.planner(t)
				p.Tune(search.Tuning{Without: ^(c.technique | c.with), Eager: true, Seen: &seen})
				plan, err := task.planOn(p)
				if math.IsInf(least, 1) {
					require.ErrorAs(t, err, new(*goap.NoPlanError), "seed %d", seed)
					continue
				}
				require.NoError(t, err, "seed %d", seed)
				require.InDelta(t, least, plan.Objective, tolerance, "seed %d", seed)
				m.checkPlan(t, plan, r, fmt.Sprint("seed ", seed))
				if seen&c.technique != 0 {
					used++
				}
			}
			assert.Greater(t, used, 50)
		})
	}
}

// ferry carries identical crates across, two at a time.
func ferry(crates int) (t task) {
	t.state, t.goal = goap.State{"ferry": 0, "place_0": "free", "place_1": "free"}, needs{}
	for bank := range 2 {
		t.add(id("cross", bank), 1, needs{"ferry": bank}, gives{"ferry": 1 - bank})
	}
	for c := range crates {
		crate := id("crate", c)
		t.state[crate], t.goal[crate] = 0, 1
		for i := range 4 {
			bank, place := i%2, id("place", i/2)
			t.add(id("load", c, i), 1, needs{"ferry": bank, crate: bank, place: "free"}, gives{crate: "aboard", place: crate})
			t.add(id("unload", c, i), 1, needs{"ferry": bank, place: crate}, gives{crate: bank, place: "free"})
		}
	}
	return t
}

// packing puts jobs of sizes 1 to 4 on hosts of size 12, which cost 10, 11 and so on.
func packing(jobs, hosts int) (t task) {
	t.state, t.goal = goap.State{}, needs{}
	for h := range hosts {
		on, room := id("on", h), id("room", h)
		t.state[room] = 12
		t.add(id("start", h), float64(10+h), nil, gives{on: true})
		for j := range jobs {
			size := float64(1 + j%4)
			t.goal[id("placed", j)] = true
			t.add(id("put", j, h), 0, needs{on: true, room: goap.Gte(size)}, gives{id("placed", j): true, room: goap.Add(-size)})
		}
	}
	return t
}

// round visits stops that lie on a circle, numbered at random. The best way goes round it, at a cost of 1 for each stop.
func round(stops int) (t task) {
	t.state, t.goal = goap.State{"at": 0}, needs{"at": 0}
	place := seeded().Perm(stops)
	for to := range stops {
		t.goal[id("seen", to)] = true
		for from := range stops {
			if apart := (place[to] - place[from] + stops) % stops; apart > 0 {
				t.add(id("go", from, to), float64(min(apart, stops-apart)), needs{"at": from}, gives{"at": to, id("seen", to): true})
			}
		}
	}
	return t
}

// deliveries has vans take parcels between towns that lie along a road.
func deliveries(vans, towns, parcels int) (t task) {
	r := seeded()
	t.state, t.goal = goap.State{}, needs{}
	for v := range vans {
		van := id("van", v)
		t.state[van] = 0
		for town := range towns - 1 {
			t.add(id("east", v, town), 5, needs{van: town}, gives{van: town + 1})
			t.add(id("west", v, town), 5, needs{van: town + 1}, gives{van: town})
		}
		for p := range parcels {
			for town := range towns {
				t.add(id("load", p, v, town), 1, needs{van: town, id("parcel", p): town}, gives{id("parcel", p): van})
				t.add(id("unload", p, v, town), 1, needs{van: town, id("parcel", p): van}, gives{id("parcel", p): town})
			}
		}
	}
	for p := range parcels {
		from := r.IntN(towns)
		t.state[id("parcel", p)], t.goal[id("parcel", p)] = from, (from+1+r.IntN(towns-1))%towns
	}
	return t
}

// renamed gives the actions names that say nothing, and so puts them in another order.
func (t task) renamed(seed uint64) task {
	t.actions = slices.Clone(t.actions)
	for i, n := range rand.New(rand.NewPCG(seed, 3)).Perm(len(t.actions)) {
		t.actions[i].Name = id("a", n)
	}
	return t
}

func TestHardTasksGetGoodPlansWhateverTheActionsAreCalled(t *testing.T) {
	for name, c := range map[string]struct {
		task
		most   float64
		proven bool
	}{
		"identical crates":    {ferry(20), 2*20 + 19, true},
		"hosts to start":      {packing(16, 6), 10 + 11 + 12 + 13, true},
		"a round trip":        {round(30), 30, false},
		"parcels":             {deliveries(3, 12, 25), 2*25 + 2*11*5, false}, // one van's way to the end and back
		"a puzzle gets a way": {puzzle(4), math.Inf(1), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(2) {
				job := c.renamed(seed)
				job.opts.Effort = goap.DefaultEffort / 8
				plan := job.plan(t)
				assert.LessOrEqual(t, plan.Cost, c.most)
				assert.True(t, plan.Optimal || !c.proven, "its bound is %v", plan.LowerBound)
			}
		})
	}
}
