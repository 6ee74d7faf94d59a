package goap_test

import (
	"context"
	"errors"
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

const tolerance = 1e-9

// tunings force on small tasks the techniques that only large ones need.
func tunings() []search.Tuning {
	const shortcuts = search.Tiny | search.Covering
	return []search.Tuning{
		{},
		{Without: search.Tiny, Eager: true},
		{Without: shortcuts | search.Cuts | search.Greedy | search.Splitting, Eager: true},
		{Without: shortcuts | search.Cuts | search.Greedy | search.Patterns | search.Pricing, Eager: true},
		{Without: shortcuts | search.Tables | search.Greedy | search.Patterns | search.Mutexes, Eager: true},
		{Without: shortcuts | search.Tables | search.Stubborn | search.Mutexes, Eager: true},
		{Without: search.Tiny, Eager: true, MaxPairs: 1},
	}
}

// verdict is what one random model has put to the test.
type verdict struct {
	seen  search.Technique
	cause goap.Cause
}

// judge holds the answers for a random model against Dijkstra's algorithm. It
// reports false if the model is too large for that.
func judge(t *testing.T, seed uint64, worlds int, tunings []search.Tuning) (v verdict, judged bool) {
	r := rand.New(rand.NewPCG(seed, 0))
	m := randomModel(r)
	least, ok := m.dijkstra(worlds)
	if !ok {
		return v, false
	}
	task := m.task()
	p, err := goap.NewPlanner(task.actions)
	require.NoError(t, err)

	for i, tuning := range tunings {
		where := fmt.Sprintf("seed %d, tuning %d", seed, i)
		tuning.Seen = &v.seen
		p.Tune(tuning)
		task.opts.Optimal, task.opts.Effort = (seed+uint64(i))%2 == 0, 0
		plan, err := task.planOn(p)
		if math.IsInf(least, 1) {
			var none *goap.NoPlanError
			require.ErrorAs(t, err, &none, where)
			m.checkReason(t, p, task, none, where)
			v.cause = none.Cause
			continue
		}
		require.NoError(t, err, where)
		require.True(t, plan.Optimal, where)
		require.InDelta(t, least, plan.Objective, tolerance, where)
		m.checkPlan(t, plan, r, where)

		// In a hurry it may say less, but nothing false.
		task.opts.Optimal, task.opts.Effort = false, 1<<r.IntN(18)
		if plan, err = task.planOn(p); !errors.Is(err, goap.ErrSearchLimit) {
			require.NoError(t, err, where)
			require.LessOrEqual(t, plan.LowerBound, least+tolerance, where)
			require.True(t, !plan.Optimal || plan.Objective < least+tolerance, where)
			m.checkPlan(t, plan, r, where)
		}
	}
	return v, true
}

func (m *model) checkPlan(t *testing.T, plan *goap.Plan, r *rand.Rand, where string) {
	steps := moveIndexes(plan)
	require.InDelta(t, m.replay(steps), plan.Objective, tolerance, "%s: %v", where, plan)
	for i := range steps {
		without := m.replay(slices.Delete(slices.Clone(steps), i, i+1))
		require.Greater(t, without, plan.Objective+tolerance, "%s: step %d of %v is idle", where, i, plan)
	}

	after, done := plan.Dependencies(), make([]bool, len(steps))
	var shuffled []int
	for len(shuffled) < len(steps) {
		if i := r.IntN(len(steps)); !done[i] && !slices.ContainsFunc(after[i], func(j int) bool { return !done[j] }) {
			done[i], shuffled = true, append(shuffled, steps[i])
		}
	}
	require.InDelta(t, plan.Objective, m.replay(shuffled), tolerance, "%s: %v in the order %v", where, plan, shuffled)
}

func (m *model) checkReason(t *testing.T, p *goap.Planner, task task, none *goap.NoPlanError, where string) {
	require.NotEmpty(t, none.Chain, where)
	switch none.Cause {
	case goap.CauseBudget:
		task.opts.Budget, task.opts.Optimal = none.LeastBudget, true
		_, err := task.planOn(p)
		require.NoError(t, err, "%s: the least budget must do", where)
	case goap.CauseExcluded:
		require.NotEmpty(t, task.opts.Exclude, where)
	case goap.CauseNumeric:
		require.GreaterOrEqual(t, slices.Max(m.kinds), gauge, where)
	}
}

func TestEveryTechniqueAgreesWithDijkstra(t *testing.T) {
	const models, lanes = 4200, 4
	verdicts := make([][]verdict, lanes)
	t.Run("seeds", func(t *testing.T) {
		for lane := range uint64(lanes) {
			t.Run(fmt.Sprint(lane), func(t *testing.T) {
				t.Parallel()
				for seed := lane; seed < models; seed += lanes {
					if v, judged := judge(t, seed, 300, tunings()[seed%7:][:1]); judged {
						verdicts[lane] = append(verdicts[lane], v)
					}
				}
			})
		}
	})
	techniques, causes, total := map[search.Technique]int{}, map[goap.Cause]int{}, 0
	for _, v := range slices.Concat(verdicts...) {
		total++
		causes[v.cause]++
		for technique := search.Tiny; technique <= search.Greedy; technique <<= 1 {
			if v.seen&technique != 0 {
				techniques[technique]++
			}
		}
	}
	assert.Greater(t, total, 2500)
	for technique := search.Tiny; technique <= search.Greedy; technique <<= 1 {
		assert.GreaterOrEqual(t, techniques[technique], 10, "models on which technique %b had an effect", technique)
	}
	for _, cause := range []goap.Cause{goap.CauseMissing, goap.CauseExcluded, goap.CauseConflict, goap.CauseBudget, goap.CauseNumeric} {
		assert.GreaterOrEqual(t, causes[cause], 10, "models with the cause %q", cause)
	}
}

func FuzzPlanAgreesWithDijkstra(f *testing.F) {
	f.Add(uint64(10711)) // a free step that trades one soft goal for another
	f.Fuzz(func(t *testing.T, seed uint64) { judge(t, seed, 5000, tunings()) })
}

func stubbornAlone() search.Tuning {
	return search.Tuning{Without: ^(search.Tables | search.Stubborn), Eager: true}
}

// A wrong stubborn set shows only where the one order that it cuts off is the only
// cheapest, which takes many models, and no other technique to cover for it.
func TestStubbornSetsKeepACheapestPlan(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and on one goroutine")
	}
	t.Parallel()
	for seed := range uint64(6000) {
		r := rand.New(rand.NewPCG(seed, 2))
		m := randomWorkshop(r)
		least, ok := m.dijkstra(100)
		if !ok || math.IsInf(least, 1) {
			continue
		}
		task := m.task()
		p := task.planner(t)
		p.Tune(stubbornAlone())
		plan, err := task.planOn(p)
		require.NoError(t, err, "seed %d", seed)
		require.InDelta(t, least, plan.Objective, tolerance, "seed %d", seed)
	}
}

func TestAGainIsSavedForWhenThereIsRoom(t *testing.T) {
	job := task{state: goap.State{"water": 4}, goal: needs{"pumped": true, "washed": true, "water": goap.Gte(4)}}
	job.add("pump", 1, nil, gives{"pumped": true, "water": goap.Add(1).Max(5)})
	job.add("rain", 1, nil, gives{"wet": true, "water": goap.Add(1).Max(5)})
	job.add("wash", 1, needs{"wet": true, "water": goap.Gte(2)}, gives{"washed": true, "water": goap.Add(-2)})
	p := job.planner(t)
	p.Tune(stubbornAlone())
	plan, err := job.planOn(p)
	require.NoError(t, err)
	assert.InDelta(t, 3, plan.Cost, tolerance)
}

// Tasks too large for Dijkstra's algorithm are solved in two unrelated ways.
func TestCoveringAndAStarAgreeOnLargerTasks(t *testing.T) {
	t.Parallel()
	for n := range 30 {
		job := []task{checklist(12 + n), catalogue(60 + 6*n), pipeline(4+n/2, 4)}[n%3]
		if n%3 == 2 {
			job.opts.Budget = goap.Resources{"seconds": float64(18 + 2*n)}
		}
		job.opts.Optimal = true
		p := job.planner(t)
		p.Tune(search.Tuning{Without: search.Tiny | search.Covering})
		want, err := job.planOn(p)
		require.NoError(t, err, n)
		assert.Equal(t, want.Cost, job.plan(t).Cost, n)
	}
}

func TestTheOrderOfTheActionsNeverChangesTheAnswer(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		task := randomModel(r).task()
		answer := func() string {
			r.Shuffle(len(task.actions), func(i, j int) { task.actions[i], task.actions[j] = task.actions[j], task.actions[i] })
			p, err := goap.NewPlanner(task.actions)
			require.NoError(t, err)
			p.Tune(tunings()[seed%3])
			plan, err := p.Plan(context.Background(), task.state, task.goal, task.opts)
			if err != nil {
				return err.Error()
			}
			return fmt.Sprint(plan, plan.Expanded, plan.Explain(), plan.Dependencies())
		}
		first := answer()
		require.Equal(t, first, answer(), "seed %d", seed)
	}
}
