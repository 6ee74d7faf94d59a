package flow

import (
	"math"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

// maximise returns x ≥ 0 with a high gains·x, such that for each row r the sum
// of columns[j][r]·x[j] is at most limits[r], which must not be negative. It also
// returns what one more of each limit would gain, which solves the dual program.
//
// It is the simplex method, with Bland's rule once it has taken many steps. Every point on its way is within
// the limits, so it simply stops if the sum is unbounded or the way is long. It
// is written out because a library's arithmetic differs between machines, and
// plans must not.
func maximise(gains []float64, columns [][]float64, limits []float64, meter *work.Meter) (x, dual []float64) {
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
	for steps := range 8 * n {
		enter, leave, step := -1, -1, math.Inf(1)
		for j := range n {
			if rows[m][j] < -tiny && (enter < 0 || steps < 4*n && rows[m][j] < rows[m][enter] || steps >= 4*n && free[j] < free[enter]) {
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
		meter.Spend(50 + 4*m + n*pivot(rows, leave, enter))
		basic[leave], free[enter] = free[enter], basic[leave]
	}

	x, dual = make([]float64, n), make([]float64, m)
	for j := range x {
		if r := slices.Index(basic, j); r >= 0 {
			x[j] = max(rows[r][n], 0)
		}
		if free[j] >= n {
			dual[free[j]-n] = max(rows[m][j], 0)
		}
	}
	return x, dual
}

// pivot exchanges the variable of a row with that of a column, and counts the rows that that changes.
func pivot(rows [][]float64, row, column int) (changed int) {
	lead, rate := rows[row], rows[row][column]
	lead[column] = 1
	for j := range lead {
		lead[j] /= rate
	}
	for r, other := range rows {
		if factor := other[column]; r != row && factor != 0 {
			other[column], changed = 0, changed+1
			for j, x := range lead {
				other[j] -= float64(factor * x)
			}
		}
	}
	return changed
}
