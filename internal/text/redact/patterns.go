package redact

import (
	"regexp"
	"sync"
)

const secretName = `(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|authorization|cookie|signature|cvv|cvc|` +
	`(?:api|access|private|secret|auth|account)[-_ ]?key(?:[-_]?id)?|card[-_]?number)`

// Each of the expressions keeps its first group, and masks the rest of its match.
var patterns = sync.OnceValue(func() []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, expression := range []string{
		`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
		`(?i)(\b(?:bearer|basic) +)[a-z0-9._~+/-]*[0-9._=-][a-z0-9._~+/=-]{6,}`,
		`(?i)(\b(?:authorization|cookie)\\?["']?\s*: *)[^\n"',}]+`,
		`(?i)(` + secretName + `\\?["']? *(?:=|: *\\?["']) *\\?["']?)[^\s"'&,;}\\]+`,
		`(?i)(\b(?:\w+_token|password|passwd|secret|api[-_]?key): +)[^\s"'&,;}]+`,
		`(?i)(--` + secretName + ` +)[^\s-]\S*`,
		`(?i)([?&](?:key|sig)=)[^\s"'&]+`,
		`()\b(?:[sprk]k[-_](?:live_|test_|ant-|proj-)?[A-Za-z0-9_-]{16,}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|` +
			`xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{20,}|npm_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`,
	} {
		compiled = append(compiled, regexp.MustCompile(expression))
	}
	return compiled
})

var (
	passwordInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+@`) })
	anyURL        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://(?:[^\s"/]*@)?([^\s"/?#]*)[^\s"]*`) })
	nameOfSecret  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretName + `$`) })
)

// Secrets masks what looks like a secret: by the name that it is given under, by its place in a URL, or by the shape
// of a well-known kind of key. It cannot know one that has none of these.
func Secrets(text string) string {
	text = passwordInURL().ReplaceAllString(text, "${1}"+Mask+"@")
	for _, pattern := range patterns() {
		text = pattern.ReplaceAllString(text, "${1}"+Mask)
	}
	return text
}

// IsSecret reports whether a field of that name is likely to hold a secret.
func IsSecret(name string) bool { return nameOfSecret().MatchString(name) }

// URLs cuts each URL in text down to its host, since the rest may be a secret.
func URLs(text string) string { return anyURL().ReplaceAllString(text, "$1") }
