package goap

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// exactBelow is the magnitude up to which a float64 holds every integer.
const exactBelow = 1 << 53

// number is the value f+rest. Only an integer that float64 cannot hold has a
// rest, so equal numbers are equal structs.
type number struct {
	f    float64
	rest int64
}

func intNumber(i int64) number {
	if -exactBelow <= i && i <= exactBelow {
		return number{f: float64(i)}
	}
	if i > 0 {
		return uintNumber(uint64(i))
	}
	n := uintNumber(-uint64(i))
	return number{-n.f, -n.rest}
}

func uintNumber(u uint64) number {
	f := float64(u)
	if f == 1<<64 {
		return number{f, int64(u)} // u - 2⁶⁴, by wrapping around
	}
	return number{f, int64(u - uint64(f))}
}

// float32Number reads f as the decimal that was written: float32(0.1) is 0.1.
func float32Number(f float32) number {
	var buf [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], float64(f), 'g', -1, 32)), 64)
	return number{f: wide}
}

func parseNumber(s string) (number, bool) {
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
	return number{f: f}, err == nil
}

func (n number) compare(m number) int {
	if n.f != m.f {
		return cmp.Compare(n.f, m.f)
	}
	return cmp.Compare(n.rest, m.rest)
}

func (n number) whole() bool { return n.f == math.Trunc(n.f) && !math.IsInf(n.f, 0) }

// bigInt returns a whole number exactly.
func (n number) bigInt() *big.Int {
	i, _ := big.NewFloat(n.f).Int(nil)
	return i.Add(i, big.NewInt(n.rest))
}

func (n number) int64() (int64, bool) {
	switch {
	case !n.whole():
		return 0, false
	case math.Abs(n.f) < exactBelow:
		return int64(n.f), true
	}
	i := n.bigInt()
	return i.Int64(), i.IsInt64()
}

func (n number) uint64() (uint64, bool) {
	switch {
	case !n.whole() || n.f < 0:
		return 0, false
	case n.f < exactBelow:
		return uint64(n.f), true
	}
	i := n.bigInt()
	return i.Uint64(), i.IsUint64()
}

// plus adds as a person would: exactly for integers, and in decimal for short
// decimals, so that 0.3 - 0.1 - 0.1 is 0.1.
func (n number) plus(delta float64) number {
	d := number{f: delta}
	sum := n.f + delta
	if !n.whole() || !d.whole() {
		return number{f: decimalSum(n.f, delta)}
	}
	if n.rest == 0 && math.Abs(sum) < exactBelow {
		return number{f: sum}
	}
	switch i := new(big.Int).Add(n.bigInt(), d.bigInt()); {
	case i.IsInt64():
		return intNumber(i.Int64())
	case i.IsUint64():
		return uintNumber(i.Uint64())
	}
	return number{f: sum}
}

// decimalSum adds a and b as decimals if both fit in the same 15 digits, and as
// floats otherwise.
func decimalSum(a, b float64) float64 {
	larger := max(math.Abs(a), math.Abs(b))
	for scale := 1.0; scale <= 1e22 && larger*scale < 1e15; scale *= 10 {
		x, y := math.Round(a*scale), math.Round(b*scale)
		if x/scale == a && y/scale == b {
			return (x + y) / scale
		}
	}
	return a + b
}

func (n number) String() string {
	if n.whole() && math.Abs(n.f) <= 1<<64 {
		return n.bigInt().String()
	}
	return strconv.FormatFloat(n.f, 'g', -1, 64)
}
