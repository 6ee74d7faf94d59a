package value

import (
	"cmp"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
)

// ExactBelow is the magnitude up to which a float64 holds every integer.
const ExactBelow = 1 << 53

// Number is the value Float+rest. Only an integer that float64 cannot hold has a
// rest, so equal numbers are equal structs.
type Number struct {
	Float float64
	rest  int64
}

func intNumber(i int64) Number {
	if -ExactBelow <= i && i <= ExactBelow {
		return Number{Float: float64(i)}
	}
	if i > 0 {
		return uintNumber(uint64(i))
	}
	n := uintNumber(-uint64(i))
	return Number{-n.Float, -n.rest}
}

func uintNumber(u uint64) Number {
	f := float64(u)
	if f == 1<<64 {
		return Number{f, int64(u)} // u - 2⁶⁴, by wrapping around
	}
	return Number{f, int64(u - uint64(f))}
}

// float32Number reads f as the decimal that was written: float32(0.1) is 0.1.
func float32Number(f float32) Number {
	var buf [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], float64(f), 'g', -1, 32)), 64)
	return Number{Float: wide}
}

// ParseNumber reads a number of JSON, without rounding an integer that fits in 64 bits.
func ParseNumber(s string) (Number, bool) {
	if !strings.ContainsAny(s, ".eE") {
		if strings.HasPrefix(s, "-") {
			if i, err := strconv.ParseInt(s, 10, 64); err == nil {
				return intNumber(i), true
			}
		} else if u, err := strconv.ParseUint(s, 10, 64); err == nil {
			return uintNumber(u), true
		}
	}
	f, err := strconv.ParseFloat(s, 64)
	return Number{Float: f}, err == nil
}

func (n Number) compare(m Number) int {
	if n.Float != m.Float {
		return cmp.Compare(n.Float, m.Float)
	}
	return cmp.Compare(n.rest, m.rest)
}

// Whole reports whether n is an integer.
func (n Number) Whole() bool { return n.Float == math.Trunc(n.Float) && !math.IsInf(n.Float, 0) }

// bigInt returns a whole number exactly.
func (n Number) bigInt() *big.Int {
	i, _ := big.NewFloat(n.Float).Int(nil)
	return i.Add(i, big.NewInt(n.rest))
}

func (n Number) int64() (int64, bool) {
	switch {
	case !n.Whole():
		return 0, false
	case math.Abs(n.Float) < ExactBelow:
		return int64(n.Float), true
	}
	i := n.bigInt()
	return i.Int64(), i.IsInt64()
}

func (n Number) uint64() (uint64, bool) {
	switch {
	case !n.Whole() || n.Float < 0:
		return 0, false
	case n.Float < ExactBelow:
		return uint64(n.Float), true
	}
	i := n.bigInt()
	return i.Uint64(), i.IsUint64()
}

// plus adds as a person would: exactly for integers, and in decimal for short
// decimals, so that 0.3 - 0.1 - 0.1 is 0.1.
func (n Number) plus(delta float64) Number {
	d := Number{Float: delta}
	sum := n.Float + delta
	if !n.Whole() || !d.Whole() {
		return Number{Float: DecimalSum(n.Float, delta)}
	}
	if n.rest == 0 && math.Abs(sum) < ExactBelow {
		return Number{Float: sum}
	}
	switch i := new(big.Int).Add(n.bigInt(), d.bigInt()); {
	case i.IsInt64():
		return intNumber(i.Int64())
	case i.IsUint64():
		return uintNumber(i.Uint64())
	}
	return Number{Float: sum}
}

// DecimalSum adds a and b as decimals if both fit in the same 15 digits, and as
// floats otherwise.
func DecimalSum(a, b float64) float64 {
	if a == math.Trunc(a) && b == math.Trunc(b) {
		return a + b
	}
	larger := max(math.Abs(a), math.Abs(b))
	for scale := 1.0; scale <= 1e22 && larger*scale < 1e15; scale *= 10 {
		x, y := math.Round(a*scale), math.Round(b*scale)
		if x/scale == a && y/scale == b {
			return (x + y) / scale
		}
	}
	return a + b
}

func (n Number) String() string {
	if n.Whole() && math.Abs(n.Float) <= 1<<64 {
		return n.bigInt().String()
	}
	return strconv.FormatFloat(n.Float, 'g', -1, 64)
}

// Store sets dst to n, if dst is of a numeric type that has room for n.
func (n Number) Store(dst reflect.Value) bool {
	switch {
	case dst.CanInt():
		i, ok := n.int64()
		if !ok || dst.OverflowInt(i) {
			return false
		}
		dst.SetInt(i)
	case dst.CanUint():
		u, ok := n.uint64()
		if !ok || dst.OverflowUint(u) {
			return false
		}
		dst.SetUint(u)
	case dst.CanFloat() && (!dst.OverflowFloat(n.Float) || math.IsInf(n.Float, 0)):
		dst.SetFloat(n.Float)
	default:
		return false
	}
	return true
}

// Native returns n as the plainest Go type that holds it.
func (n Number) Native() any {
	if i, ok := n.int64(); ok {
		if math.MinInt <= i && i <= math.MaxInt {
			return int(i)
		}
		return i
	}
	if u, ok := n.uint64(); ok {
		return u
	}
	return n.Float
}

// FitsFloat reports whether Float is all of n.
func (n Number) FitsFloat() bool { return n.rest == 0 }
