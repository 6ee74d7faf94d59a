package goap_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

// inThousandths returns a weight as an exact integer.
func inThousandths(x float64) *big.Int {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r.Mul(r, big.NewRat(1000, 1)).Num()
}

func (m *model) exactPenalty(w world) *big.Int {
	sum := new(big.Int)
	for _, b := range m.soft {
		if !w.meets(b.checks) {
			sum.Add(sum, inThousandths(b.weight))
		}
	}
	return sum
}

// exactLeast is Bellman-Ford in integers of any size. It returns nil if there is no plan.
func (m *model) exactLeast() (least *big.Int) {
	costs := make([]*big.Int, len(m.moves))
	for i, mv := range m.moves {
		costs[i] = inThousandths(mv.cost)
	}
	distance := map[world]*big.Int{m.start: new(big.Int)}
	for queue := []world{m.start}; len(queue) > 0; queue = queue[1:] {
		for i := range m.moves {
			if next, allowed := m.step(queue[0], i); allowed {
				if d := new(big.Int).Add(distance[queue[0]], costs[i]); distance[next] == nil || d.Cmp(distance[next]) < 0 {
					distance[next], queue = d, append(queue, next)
				}
			}
		}
	}
	for w, d := range distance {
		if !w.meets(m.goal) {
			continue
		}
		if total := new(big.Int).Add(d, m.exactPenalty(w)); least == nil || total.Cmp(least) < 0 {
			least = total
		}
	}
	return least
}

func (m *model) exactObjective(t *testing.T, plan *goap.Plan) *big.Int {
	w, sum := m.start, new(big.Int)
	for _, i := range moveIndexes(plan) {
		var allowed bool
		w, allowed = m.step(w, i)
		require.True(t, allowed)
		sum.Add(sum, inThousandths(m.moves[i].cost))
	}
	require.True(t, w.meets(m.goal))
	return sum.Add(sum, m.exactPenalty(w))
}

// spreadOut gives the moves and the soft goals weights from up to three tiers that are far apart.
func (m *model) spreadOut(r *rand.Rand) {
	tiers := []int{0, 0, []int{9, 12, 13, 15, 18, 40}[r.IntN(6)], []int{-3, 0, 6, 18, 21, 300}[r.IntN(6)]}
	weight := func() float64 {
		x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", []int{1, 1, 2, 3, 7, 25, 999, 1000}[r.IntN(8)], tiers[r.IntN(len(tiers))]), 64)
		return x
	}
	for i := range m.moves {
		m.moves[i].cost, m.moves[i].rate = weight(), 1
	}
	for i := range m.soft {
		m.soft[i].weight = weight()
	}
}

func TestWeightsThatAreFarApartAgreeWithExactArithmetic(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and on one goroutine")
	}
	var judged, proven int
	for seed := range uint64(2500) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := randomModel(r)
		m.spreadOut(r)
		if _, small := m.dijkstra(400); !small {
			continue
		}
		least := m.exactLeast()
		if least == nil {
			continue
		}
		nearest, _ := new(big.Rat).SetFrac(least, big.NewInt(1000)).Float64()
		task := m.task()
		p, err := goap.NewPlanner(task.actions)
		require.NoError(t, err)
		p.Tune(tunings()[r.IntN(len(tunings()))])

		for _, effort := range []int{0, 1 << r.IntN(18), 1 << r.IntN(18), 1 << r.IntN(18)} {
			where := fmt.Sprintf("seed %d, effort %d", seed, effort)
			task.opts.Effort = effort
			plan, err := task.planOn(p)
			if effort > 0 && errors.Is(err, goap.ErrSearchLimit) {
				continue
			}
			require.NoError(t, err, where)
			if objective := m.exactObjective(t, plan); plan.Optimal {
				require.Equal(t, least.String(), objective.String(), where)
			} else {
				require.LessOrEqual(t, plan.LowerBound, nearest, where)
			}
			if effort == 0 {
				judged++
				if plan.Optimal {
					proven++
				}
			}
		}
	}
	assert.Greater(t, judged, 500)
	assert.Equal(t, judged, proven, "such weights must not cost a plan its proof")
}

// detour has a short way that costs 1,000, and a longer one that costs 2.
func detour() []goap.ActionSpec {
	return []goap.ActionSpec{
		{Name: "direct", Cost: 1000, Uses: goap.Resources{"usd": 1000}, Effects: goap.Effects{"there": true}},
		{Name: "first", Cost: 1, Uses: goap.Resources{"usd": 1}, Effects: goap.Effects{"halfway": true}},
		{Name: "second", Cost: 1, Uses: goap.Resources{"usd": 1}, Preconditions: goap.Conditions{"halfway": true}, Effects: goap.Effects{"there": true}},
	}
}

func TestAHugeWeightThatMustBePaidHidesNoSmallOne(t *testing.T) {
	p, err := goap.NewPlanner(detour())
	require.NoError(t, err)
	wish := goap.SoftGoal{Name: "out of reach", Conditions: goap.Conditions{"moon": true}, Weight: 1e18}
	plan, err := p.Plan(t.Context(), nil, goap.Conditions{"there": true}, goap.PlanOptions{Soft: []goap.SoftGoal{wish}})
	require.NoError(t, err)
	assert.Equal(t, []string{"first", "second"}, plan.Names())
	assert.True(t, plan.Optimal)
}

func TestWeightsThatCannotBeComparedGiveNoProof(t *testing.T) {
	p, err := goap.NewPlanner(slices.Concat(detour(), []goap.ActionSpec{
		{Name: "a", Cost: 1e18 / 3, Effects: goap.Effects{"a": true}}, {Name: "b", Cost: 1e18 / 7, Effects: goap.Effects{"b": true}},
	}))
	require.NoError(t, err)
	plan, err := p.Plan(t.Context(), nil, goap.Conditions{"there": true, "a": true, "b": true}, goap.PlanOptions{})
	require.NoError(t, err)
	assert.False(t, plan.Optimal)
	assert.Less(t, plan.LowerBound, 1e18/3+1e18/7)
}

func TestTheLeastBudgetIsNotHiddenByAHugeUse(t *testing.T) {
	p, err := goap.NewPlanner(append(detour(), goap.ActionSpec{Name: "free", Uses: goap.Resources{"usd": 1e18}, Effects: goap.Effects{"there": true}}))
	require.NoError(t, err)
	_, err = p.Plan(t.Context(), nil, goap.Conditions{"there": true}, goap.PlanOptions{Budget: goap.Resources{"usd": 1}})
	var none *goap.NoPlanError
	require.ErrorAs(t, err, &none)
	assert.Equal(t, goap.Resources{"usd": 2}, none.LeastBudget)
}
