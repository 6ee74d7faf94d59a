package flow

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// maximise returns x ≥ 0 with a high gains·x, such that for each row r the sum
// of columns[j][r]·x[j] is at most limits[r], which must not be negative.
//
// It is the simplex method with Bland's rule. Every point on its way is within
// the limits, so it simply stops if the sum is unbounded or the way is long. It
// is written out because a library's arithmetic differs between machines, and
// plans must not.
func maximise(gains []float64, columns [][]float64, limits []float64, meter *work.Meter) []float64 {
	const tiny = 1e-9
	n, m := len(gains), len(limits)
	// Row r says: basic[r] = rows[r][n] - Σ rows[r][j]·free[j]. The last is the sum.
	rows, cells := make([][]float64, m+1), make([]float64, (m+1)*(n+1))
	basic, free := make([]int, m), make([]int, n)
	for r := range rows {
		rows[r] = cells[r*(n+1):][:n+1]
	}
	for j, column := range columns {
		for r, x := range column {
			rows[r][j] = x
		}
		rows[m][j], free[j] = -gains[j], j
	}
	for r, limit := range limits {
		rows[r][n], basic[r] = limit, n+r
	}

	meter.Spend(300 + 2*len(cells))
	for range 8 * n {
		enter, leave, step := -1, -1, math.Inf(1)
		for j := range n {
			if rows[m][j] < -tiny && (enter < 0 || free[j] < free[enter]) {
				enter = j
			}
		}
		for r := 0; r < m && enter >= 0; r++ {
			if rate := rows[r][enter]; rate > tiny {
				if s := max(rows[r][n], 0) / rate; s < step || s == step && leave >= 0 && basic[r] < basic[leave] {
					leave, step = r, s
				}
			}
		}
		if leave < 0 {
			break
		}
		pivot(rows, leave, enter)
		basic[leave], free[enter] = free[enter], basic[leave]
		meter.Spend(50 + len(cells))
	}

	x := make([]float64, n)
	for j := range x {
		if r := slices.Index(basic, j); r >= 0 {
			x[j] = max(rows[r][n], 0)
		}
	}
	return x
}

// pivot exchanges the variable of a row with that of a column.
func pivot(rows [][]float64, row, column int) {
	lead, rate := rows[row], rows[row][column]
	lead[column] = 1
	for j := range lead {
		lead[j] /= rate
	}
	for r, other := range rows {
		if factor := other[column]; r != row && factor != 0 {
			other[column] = 0
			for j, x := range lead {
				other[j] -= float64(factor * x)
			}
		}
	}
}
