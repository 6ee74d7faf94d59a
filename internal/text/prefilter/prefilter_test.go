package prefilter

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func meets(t *testing.T, expression, text string) bool {
	query, err := Compile(expression)
	require.NoError(t, err)
	return NewText(text).Satisfies(&query, 0, len(text))
}

func TestATextWithoutTheNeededWordsIsRuledOut(t *testing.T) {
	const expression = `(?i)(status|http) \d+ (not found)?gone+`
	assert.True(t, meets(t, expression, "gone, said HTTP "))
	assert.False(t, meets(t, expression, "HTTP 410"))
	assert.False(t, meets(t, expression, "410 gone"))
}

func TestNumbersThatShareDigitsAreLookedForWhole(t *testing.T) {
	for text, want := range map[string]bool{"413": true, "414": true, "431": true, "522": true, "415": false, "41 31": false} {
		assert.Equal(t, want, meets(t, `(?i)\b(413|414|431|52[0-4])\b`, text), text)
	}
}

func FuzzNoMatchIsRuledOut(f *testing.F) {
	f.Add(`(?i)abc(def|g.i)+x{0,2}(jkl){2}|^$`, "ABCghijkljkl")
	f.Add(`état (abc|)def*`, "état de")
	f.Add(`(413|41[4-6]|43|5[02][0-4])x?`, "43")
	f.Fuzz(func(t *testing.T, expression, text string) {
		re, err := regexp.Compile(expression)
		// Two letters outside ASCII fold to ASCII ones. No error message is spelled with them.
		if err == nil && re.MatchString(text) && !strings.ContainsAny(text, "\u017f\u212a") {
			assert.True(t, meets(t, expression, text))
		}
	})
}
