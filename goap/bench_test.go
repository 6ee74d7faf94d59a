package goap_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

type namedTask struct {
	name string
	task
}

// BenchmarkPlan is what a replan costs, on a planner that is already compiled.
func BenchmarkPlan(b *testing.B) {
	blocked, budgeted, counted := pipeline(5, 2), pipeline(5, 3), pipeline(5, 2)
	blocked.opts.Exclude = []string{id("provider", 2, 0), id("provider", 2, 1)}
	budgeted.opts.Budget = goap.Resources{"seconds": 18}
	counted.state["credits"] = 8
	cornered := hunter()
	cornered.opts.Exclude = []string{"hide"}
	for _, a := range counted.actions {
		a.Preconditions["credits"], a.Effects["credits"] = goap.Gte(1), goap.Add(-1)
	}
	for _, t := range append(characters(), []namedTask{
		{"five-steps", pipeline(5, 2)},
		{"five-steps-with-a-counter", counted},
		{"five-steps-tight-budget", budgeted},
		{"no-plan-blacklisted", blocked},
		{"no-plan-blacklisted-game", cornered},
	}...) {
		b.Run(t.name, func(b *testing.B) {
			p := t.planner(b)
			_, err := t.planOn(p)
			require.Equal(b, len(t.opts.Exclude) > 0, err != nil, "%v", err)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = t.planOn(p)
			}
		})
	}
}

// BenchmarkCrowd has 10,000 characters in different states decide at once, on one planner and on every core.
func BenchmarkCrowd(b *testing.B) {
	const crowd = 10_000
	job, r := villager(), seeded()
	p, states := job.planner(b), make([]goap.State, crowd)
	for i := range states {
		states[i] = goap.State{"energy": 10 * r.IntN(11), "hunger": 10 * r.IntN(11), "coins": r.IntN(6), "food": r.IntN(2)}
	}
	b.ReportAllocs()
	for b.Loop() {
		var cores sync.WaitGroup
		for some := range slices.Chunk(states, crowd/runtime.GOMAXPROCS(0)) {
			cores.Go(func() {
				for _, state := range some {
					_, err := p.Plan(b.Context(), state, job.goal, job.opts)
					assert.NoError(b, err)
				}
			})
		}
		cores.Wait()
	}
}

func benchmarkProof(b *testing.B, tasks ...namedTask) {
	for _, t := range tasks {
		b.Run(t.name, func(b *testing.B) {
			t.opts.Optimal = true
			b.ReportAllocs()
			for b.Loop() {
				_, err := t.planOn(t.planner(b))
				require.NoError(b, err)
			}
		})
	}
}

// BenchmarkProof compiles the actions, and proves a plan the cheapest.
func BenchmarkProof(b *testing.B) {
	upgrade30, _ := upgrade(30)
	upgrade100, _ := upgrade(100)
	budgeted := pipeline(50, 4)
	budgeted.opts.Budget = goap.Resources{"seconds": 200}
	benchmarkProof(b,
		namedTask{"pipeline-200", pipeline(50, 4)},
		namedTask{"pipeline-200-tight-budget", budgeted},
		namedTask{"checklist-192", checklist(128)},
		namedTask{"upgrade-121", upgrade30},
		namedTask{"upgrade-401", upgrade100},
		namedTask{"bakery-6", bakery(5)},
		namedTask{"bakery-6-twelve-loaves", bakery(12)},
		namedTask{"puzzle-192", puzzle(3)},
	)
}

// BenchmarkScaling grows the actions tenfold, at about the same plan length.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range []namedTask{{name: "catalogue"}, {name: "providers"}} {
		for n := 200; n <= 20_000; n *= 10 {
			t := pipeline(10, n/10)
			if shape.name == "catalogue" {
				t = catalogue(n)
			}
			benchmarkProof(b, namedTask{fmt.Sprint(shape.name, "-", n), t})
		}
	}
}
