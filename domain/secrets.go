package domain

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// shortestSecret keeps a value such as a port or an API version from being masked wherever its digits occur.
const shortestSecret = 4

// A secret is a value from the environment, and the placeholder that stands for it in messages.
type secret struct{ value, name string }

type secrets []secret

// mask replaces the secrets in text, in each of the forms in which a server is likely to echo them.
func (s secrets) mask(text string) string {
	var pairs []string
	longestFirst := func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) }
	for _, secret := range slices.SortedFunc(slices.Values(s), longestFirst) {
		if len(secret.value) < shortestSecret {
			continue
		}
		quoted, _ := jsonText(secret.value) // a string always encodes
		quoted = quoted[1 : len(quoted)-1]
		for _, form := range []string{
			secret.value, quoted, strings.ReplaceAll(quoted, "/", `\/`), url.QueryEscape(secret.value), escape(secret.value),
		} {
			pairs = append(pairs, form, secret.name)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
