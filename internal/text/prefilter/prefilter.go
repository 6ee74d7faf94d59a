// Package prefilter rules out most regular expressions for a text without running them.
//
// It derives from an expression the words that any match must contain, and looks for those: first in a small set of
// the text's three-byte sequences, and only then in the text.
package prefilter

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Need is what a text must contain for an expression to match it, in any letter case. The zero value needs nothing.
type Need struct {
	word     string
	all, any []Need
}

// For returns the need of an expression in the syntax of package regexp.
func For(expression string) (Need, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return Need{}, err
	}
	return needOf(parsed), nil
}

func needOf(re *syntax.Regexp) Need {
	var parts []Need
	// The parser turns 413|414|431 into 4(1[34]|31), whose pieces are too short to look for.
	if numbers := numbersOf(re); len(numbers) > 1 && !slices.ContainsFunc(numbers, func(n string) bool { return len(n) < 3 }) {
		for _, number := range numbers {
			parts = append(parts, Need{word: number})
		}
		return Need{any: parts}
	}
	for _, sub := range re.Sub {
		parts = append(parts, needOf(sub))
	}
	switch {
	case re.Op == syntax.OpLiteral && len(re.Rune) >= 3 && slices.Max(re.Rune) < utf8.RuneSelf:
		return Need{word: strings.ToLower(string(re.Rune))}
	case re.Op == syntax.OpAlternate && !slices.ContainsFunc(parts, Need.nothing):
		return Need{any: parts}
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		if parts = slices.DeleteFunc(parts, Need.nothing); len(parts) == 1 {
			return parts[0]
		}
		return Need{all: parts}
	}
	return Need{}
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

func (n Need) nothing() bool { return n.word == "" && len(n.all) == 0 && len(n.any) == 0 }

const trigramBits = 14

// A Text is a text that is ready to be asked about many needs.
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

// Meets reports whether the bytes of the text from start to end contain what n needs.
func (t *Text) Meets(n *Need, start, end int) bool {
	if n.word != "" {
		for i := 0; i+3 <= len(n.word); i += 2 {
			if h := hash(n.word[i:]); t.trigrams[h/64]&(1<<(h%64)) == 0 {
				return false
			}
		}
		return strings.Contains(t.lower[start:end], n.word)
	}
	for i := range n.all {
		if !t.Meets(&n.all[i], start, end) {
			return false
		}
	}
	for i := range n.any {
		if t.Meets(&n.any[i], start, end) {
			return true
		}
	}
	return len(n.any) == 0
}
