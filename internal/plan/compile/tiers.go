package compile

import (
	"math"
	"math/big"
	"slices"
	"strconv"
)

// ShrinkTopTier looks for a tier of large weights that are all multiples of one
// quantum, which is far above all else that the best plan pays. The search on
// the scale perOne has found the least number of quanta that a plan can pay, so
// any quantum that is still above that rest ranks the plans alike. It puts a
// small one in its place, and reports whether there was such a tier.
func ShrinkTopTier(weights []float64, charged []int32, ceiling, perOne float64) bool {
	const resolved = 1 << 16 // units in a quantum that rounding cannot have hidden
	levels := slices.DeleteFunc(slices.Clone(weights), func(w float64) bool { return w == 0 || w > ceiling })
	slices.Sort(levels)
	paid := map[float64]int64{}
	for _, i := range charged {
		paid[weights[i]]++
	}

	var floor float64   // the least weight of the tier
	var factor *big.Rat // by which the tier shrinks
	quantum, rest := new(big.Rat), ExactSum(weights, charged)
	levels = slices.Compact(levels)
	for _, level := range slices.Backward(levels) {
		quantum = commonDivisor(quantum, exact(level))
		rest.Sub(rest, new(big.Rat).Mul(exact(level), big.NewRat(paid[level], 1)))
		size, _ := quantum.Float64()
		if size*perOne < resolved {
			break
		}
		below, _ := rest.Float64()
		if small := powerOfTenAbove(max(below, levels[0])); small <= size/10 {
			floor, factor = level, new(big.Rat).Quo(exact(small), quantum)
		}
	}
	if factor == nil {
		return false
	}
	for i, w := range weights {
		if w >= floor && w <= ceiling {
			weights[i], _ = new(big.Rat).Mul(exact(w), factor).Float64()
		}
	}
	return true
}

// powerOfTenAbove returns one that is at least twice x.
func powerOfTenAbove(x float64) float64 { return math.Pow10(int(math.Ceil(math.Log10(x) + 0.5))) }

// exact returns the decimal that a finite x is written as.
func exact(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r
}

// ExactSum adds the chosen weights as the decimals that they are written as.
func ExactSum(weights []float64, indexes []int32) *big.Rat {
	sum := new(big.Rat)
	for _, i := range indexes {
		sum.Add(sum, exact(weights[i]))
	}
	return sum
}

// commonDivisor returns the greatest number of which a and b are both multiples.
func commonDivisor(a, b *big.Rat) *big.Rat {
	x, y := new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom())
	return new(big.Rat).SetFrac(new(big.Int).GCD(nil, nil, x, y), new(big.Int).Mul(a.Denom(), b.Denom()))
}
