package reply

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJSONIsFoundWhereverAModelPutsIt(t *testing.T) {
	const want = `{"a": ["}", 1]}`
	for _, answer := range []string{
		want, "```json\n" + want + "\n```", "```" + want + "```", "Sure [1], {here} it is: " + want + " Enjoy!",
		`<think>{"a": "maybe this, which is longer"}</think>` + want,
	} {
		got, err := JSON(answer)
		assert.NoError(t, err, answer)
		assert.JSONEq(t, want, string(got), answer)
	}
}

func TestNoPartOfBrokenJSONIsTakenForTheWhole(t *testing.T) {
	for _, answer := range []string{`{"a": {"b": 1}, "c": `, `{"a": 1,, "b": {"c": 2}}`, `see [1]: {"a": [2]`, "no", "<think>{}"} {
		_, err := JSON(answer)
		assert.Error(t, err, answer)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add("so ```json\n{\"a\": [1]}``` [x")
	f.Fuzz(func(t *testing.T, answer string) {
		got, err := JSON(answer)
		assert.Equal(t, err == nil, json.Valid(got))
	})
}
