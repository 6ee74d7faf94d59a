package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatSteersADisplayIsShownAsAnEscape(t *testing.T) {
	for text, want := range map[string]string{
		`é "日本" \`:       `é "日本" \`,
		"a\nb\r\t":       `a\nb\r\t`,
		"\x1b[2J\u009b":  `\x1b[2J\u009b`,
		"a\u202eb\u2028": `a\u202eb\u2028`,
		"\xff":           `\xff`,
	} {
		assert.Equal(t, want, Line(text))
	}
	assert.Equal(t, "a\\r\nb", Lines("a\r\nb"))
}

func TestWidthsCountColumnsNotRunes(t *testing.T) {
	assert.Equal(t, 5, Width("日本e\u0301"))
	assert.Equal(t, "日本 ", Pad("日本", 5))
	assert.Equal(t, "abc", Pad("abc", 2))
	assert.Equal(t, "日本語", Cut("日本語", 6))
	assert.Equal(t, "日本…", Cut("日本語", 5))
	assert.Equal(t, "日…", Cut("日本語", 4))
	const family = "👩\u200d👩\u200d👧"
	assert.Equal(t, 2, Width(family))
	assert.Equal(t, family+"…", Cut(family+"🇯🇵🇯🇵", 4))
}
