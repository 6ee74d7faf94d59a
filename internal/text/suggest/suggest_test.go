package suggest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/internal/text/suggest"
)

func TestMatchSuggestsOnlyCloseWords(t *testing.T) {
	known := []string{"preconditions", "effects", "cost", "post", "qos", "name", "x"}
	for word, want := range map[string]string{
		"precondition": "preconditions",
		"Effects":      "effects",
		"efefcts":      "effects",
		"nmae":         "name", //nolint:misspell // that is the point
		"host":         "cost",
		"X":            "x",
		"y":            "",
		"description":  "",
		"":             "",
	} {
		got, ok := suggest.Match(word, known)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", ok, word)
	}
}
