// Package suggest finds the known word that a mistyped one was meant to be.
package suggest

import (
	"strings"
	"unicode/utf8"
)

// Match returns the known word that is closest to word, if one is close
// enough to suggest: within one edit for every four characters, at least one
// and at most three. An edit inserts, removes or replaces a character, or
// swaps two neighbours; case is ignored. Of equally close words the first in
// alphabetical order wins, so the order of known does not matter.
func Match(word string, known []string) (string, bool) {
	target := []rune(strings.ToLower(word))
	limit := min(max(len(target)/4, 1), 3, max(len(target)-1, 0))

	var (
		best      string
		found     bool
		candidate []rune
		rows      = make([]int, 3*(len(target)+1))
	)
	for _, k := range known {
		if n := utf8.RuneCountInString(k); n > len(target)+limit || n < len(target)-limit {
			continue
		}
		candidate = candidate[:0]
		for _, r := range strings.ToLower(k) {
			candidate = append(candidate, r)
		}
		d := distance(candidate, target, limit, rows)
		if d < limit || d == limit && (!found || k < best) {
			best, found, limit = k, true, d
		}
	}
	return best, found
}

// distance returns the edit distance of a and b, or some number above limit if
// it is above limit. It works in rows, which holds three times len(b)+1 cells.
func distance(a, b []rune, limit int, rows []int) int {
	n := len(b) + 1
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range old {
		old[j] = j
	}
	for i := range a {
		row[0] = i + 1
		least := row[0]
		for j := range b {
			d := old[j]
			if a[i] != b[j] {
				d = 1 + min(d, old[j+1], row[j])
				if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
					d = min(d, older[j-1]+1)
				}
			}
			row[j+1] = d
			least = min(least, d)
		}
		if least > limit {
			return least
		}
		older, old, row = old, row, older
	}
	return old[len(b)]
}
