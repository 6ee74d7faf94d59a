package printable

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Count returns "1 step" or "2 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Amount drops the noise that adding decimals leaves.
func Amount(f float64) string { return strconv.FormatFloat(f, 'g', 12, 64) }

// Duration keeps about three digits of d.
func Duration(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit)
}

// Collapse puts the lines of text on one.
func Collapse(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " | ")
}

// Percent writes a share with two decimals, or with as many as keep it from reading as all or none.
func Percent(share float64) string {
	decimals := 2
	for gap := 100 * min(share, 1-share); gap > 0 && gap < 0.01 && decimals < 8; gap *= 10 {
		decimals++
	}
	return strconv.FormatFloat(100*share, 'f', decimals, 64) + "%"
}

// Chance writes one as a percentage. It never rounds up to certainty.
func Chance(chance float64) string {
	if 0.9999 < chance && chance < 1 {
		return "over 99.99%"
	}
	return strconv.FormatFloat(100*chance, 'g', 4, 64) + "%"
}

// Mean writes an amount that is an average, to two places or else to three digits.
func Mean(amount float64) string {
	if amount >= 1e15 {
		return Amount(amount)
	}
	if amount >= 1 {
		return Amount(math.Round(100*amount) / 100)
	}
	return strconv.FormatFloat(amount, 'g', 3, 64)
}
