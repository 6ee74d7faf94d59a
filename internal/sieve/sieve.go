// Package sieve rules out most regular expressions for a text without running them.
//
// It derives from an expression the words that any match must contain, and looks for those: first in a small set of
// the text's three-byte sequences, and only then in the text.
package sieve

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
