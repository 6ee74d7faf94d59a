// Package keypath is the spelling of the keys that belong to the items of a list, such as hosts.web1.drained.
package keypath

import (
	"strconv"
	"strings"
)

// Every stands for every item of a list.
const Every = "*"

// Item returns the key of a list's item. The id stands as it is, dots and all, unless it could be mistaken for the
// wildcard, or for a shorter id that one of words follows. Then it is quoted. That depends on no other item, so an item
// keeps its key however the list changes.
func Item(list, id string, words map[string]bool) string {
	ambiguous, first := strings.HasPrefix(id, `"`), true
	for part := range strings.SplitSeq(id, ".") {
		ambiguous, first = ambiguous || part == Every || !first && words[part], false
	}
	if ambiguous {
		id = strings.ReplaceAll(strconv.Quote(id), Every, `\x2a`)
	}
	return list + "." + id
}

// Substitute replaces each part of key, between dots, for which lookup has a replacement.
func Substitute(key string, lookup func(part string) (string, bool)) string {
	var done string
	kept, at := 0, 0 // key[kept:at] stays as it is
	for part := range strings.SplitSeq(key, ".") {
		if replacement, ok := lookup(part); ok {
			done, kept = done+key[kept:at]+replacement, at+len(part)
		}
		at += len(part) + 1
	}
	return done + key[kept:]
}

// Wildcard returns the first of lists whose every item key speaks of.
func Wildcard(key string, lists []string) (list string, found bool) {
	if !strings.Contains(key, Every) {
		return "", false
	}
	for _, list := range lists {
		if strings.Contains("."+key+".", "."+list+"."+Every+".") {
			return list, true
		}
	}
	return "", false
}

// Fill puts the key of one item in place of each wildcard of its list.
func Fill(key, list, item string) string {
	filled, wildcard := "."+key+".", "."+list+"."+Every+"."
	for strings.Contains(filled, wildcard) {
		filled = strings.Replace(filled, wildcard, "."+item+".", 1)
	}
	return filled[1 : len(filled)-1]
}

// Name returns the name of a template's instance. Among several ids, a slash in one is escaped as in a URL.
func Name(template string, ids ...string) string {
	for _, id := range ids {
		if len(ids) > 1 {
			id = strings.ReplaceAll(strings.ReplaceAll(id, "%", "%25"), "/", "%2F")
		}
		template += "/" + id
	}
	return template
}

// Template returns what templates holds for the template whose instance has the given name.
func Template[T any](name string, templates map[string]T) (template T, found bool) {
	for i := range len(name) {
		if name[i] == '/' {
			if template, found = templates[name[:i]]; found {
				break
			}
		}
	}
	return template, found
}

// Siblings reports whether two keys could be the same key of two items: they differ only between their first and last parts.
func Siblings(a, b string) bool {
	x, y := strings.Split(a, "."), strings.Split(b, ".")
	return min(len(x), len(y)) > 2 && x[0] == y[0] && x[len(x)-1] == y[len(y)-1]
}
