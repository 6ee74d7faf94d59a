// Package prefilter rules out most regular expressions for a text without running them.
//
// It derives from an expression the words that any match must contain, and looks for those: first in a small set of
// the text's trigrams, and only then in the text.
package prefilter

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Query is what a text must contain for an expression to match it, in any letter case. Any text satisfies the zero value.
type Query struct {
	word     string
	all, any []Query
}

// Compile returns the query of an expression in the syntax of package regexp.
func Compile(expression string) (Query, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return Query{}, err
	}
	return queryOf(parsed), nil
}

func queryOf(re *syntax.Regexp) Query {
	var parts []Query
	// The parser turns 413|414|431 into 4(1[34]|31), whose pieces are too short to look for.
	if numbers := numbersOf(re); len(numbers) > 1 && !slices.ContainsFunc(numbers, func(n string) bool { return len(n) < 3 }) {
		for _, number := range numbers {
			parts = append(parts, Query{word: number})
		}
		return Query{any: parts}
	}
	for _, sub := range re.Sub {
		parts = append(parts, queryOf(sub))
	}
	switch {
	case re.Op == syntax.OpLiteral && len(re.Rune) >= 3 && slices.Max(re.Rune) < utf8.RuneSelf:
		return Query{word: strings.ToLower(string(re.Rune))}
	case re.Op == syntax.OpAlternate && !slices.ContainsFunc(parts, Query.matchesAll):
		return Query{any: parts}
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		parts = slices.DeleteFunc(parts, Query.matchesAll)
		if len(parts) == 1 {
			return parts[0]
		}
		return Query{all: parts}
	}
	return Query{}
}

const maxNumbers = 16

// numbersOf lists all that an expression matches, if that is a few runs of digits. Otherwise it returns nil.
func numbersOf(re *syntax.Regexp) (numbers []string) {
	digits := len(re.Rune) > 0 && slices.Min(re.Rune) >= '0' && slices.Max(re.Rune) <= '9'
	switch {
	case re.Op == syntax.OpLiteral && digits:
		return []string{string(re.Rune)}
	case re.Op == syntax.OpCharClass && digits:
		for bounds := range slices.Chunk(re.Rune, 2) {
			for digit := bounds[0]; digit <= bounds[1]; digit++ {
				numbers = append(numbers, string(digit))
			}
		}
	case re.Op == syntax.OpAlternate, re.Op == syntax.OpConcat, re.Op == syntax.OpCapture:
		for i, sub := range re.Sub {
			next := numbersOf(sub)
			if next == nil {
				return nil
			}
			if i == 0 || re.Op == syntax.OpAlternate {
				numbers = append(numbers, next...)
			} else {
				numbers = product(numbers, next)
			}
			if len(numbers) > maxNumbers {
				return nil
			}
		}
	}
	return numbers
}

func product(heads, tails []string) (joined []string) {
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

func (q Query) matchesAll() bool { return q.word == "" && len(q.all) == 0 && len(q.any) == 0 }

const trigramBits = 14

// A Text is a text with an index of its trigrams, for many queries.
type Text struct {
	lower    string
	trigrams [1 << trigramBits / 64]uint64
}

// NewText prepares text, in time that is linear in its length.
func NewText(text string) *Text {
	t := &Text{lower: Lower(text)}
	for i := 0; i+3 <= len(t.lower); i++ {
		h := hash(t.lower[i:])
		t.trigrams[h/64] |= 1 << (h % 64)
	}
	return t
}

// Lower puts ASCII letters in lower case and leaves all else, so that offsets stay the same.
func Lower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func hash(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9e3779b1 >> (32 - trigramBits)
}

// Satisfies reports whether the bytes of the text from start to end contain what q requires.
func (t *Text) Satisfies(q *Query, start, end int) bool {
	if q.word != "" {
		for i := 0; i+3 <= len(q.word); i += 2 {
			if h := hash(q.word[i:]); t.trigrams[h/64]&(1<<(h%64)) == 0 {
				return false
			}
		}
		return strings.Contains(t.lower[start:end], q.word)
	}
	for i := range q.all {
		if !t.Satisfies(&q.all[i], start, end) {
			return false
		}
	}
	for i := range q.any {
		if t.Satisfies(&q.any[i], start, end) {
			return true
		}
	}
	return len(q.any) == 0
}
