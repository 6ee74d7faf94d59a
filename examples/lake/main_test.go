package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bestChance is plain value iteration.
func (l lake) bestChance() float64 {
	chances := make([]float64, len(l.cells))
	chances[len(chances)-1] = 1
	for range 20_000 {
		for cell := range len(l.cells) - 1 {
			for direction := 0; direction < 4 && l.cells[cell] != 'O'; direction++ {
				ends := l.ends(cell, direction)
				chances[cell] = max(chances[cell], (chances[ends[0]]+chances[ends[1]]+chances[ends[2]])/3)
			}
		}
	}
	return chances[0]
}

func TestRunsGetAcrossAsOftenAsValueIterationSays(t *testing.T) {
	const runs = 200
	want := small().bestChance()
	plan, share, err := small().cross(t.Context(), runs)
	require.NoError(t, err)
	assert.InDelta(t, want, plan.SuccessChance, 1e-6)
	assert.InDelta(t, want, share, 3*math.Sqrt(want*(1-want)/runs))
}

func TestALargerLakeIsPlannedExactlyToo(t *testing.T) {
	large := lake{8, "........" + ".O....O." + "...O...." + ".....O.." + "O..O...O" + ".OO...O." + ".O..O..." + "...O...."}
	plan, _, err := large.cross(t.Context(), 0)
	require.NoError(t, err)
	assert.False(t, plan.Sampled)
	assert.InDelta(t, large.bestChance(), plan.SuccessChance, 1e-6)
}
