package viz

import "time"

// tickStep returns a round step that divides a length into at most eight parts.
func tickStep(length time.Duration) time.Duration {
	least := length/8 + 1
	unit, multiples := time.Nanosecond, []int64{1, 2, 5}
	switch {
	case least > 30*time.Minute:
		unit = time.Hour
	case least > 30*time.Second:
		unit, multiples = time.Minute, []int64{1, 2, 5, 10, 15, 30}
	case least > time.Second:
		unit, multiples = time.Second, []int64{2, 5, 10, 15, 30}
	}
	for ; ; unit *= 10 {
		for _, m := range multiples {
			if step := time.Duration(m * int64(unit)); step >= least {
				return step
			}
		}
	}
}
