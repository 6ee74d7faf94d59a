package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func value(t *testing.T, name, text string) any {
	t.Helper()
	root, problems := Parse(name, []byte(text))
	require.Empty(t, problems, text)
	return root.Value()
}

func problem(t *testing.T, name, text string) string {
	t.Helper()
	_, problems := Parse(name, []byte(text))
	require.Len(t, problems, 1, "%.100s", text)
	return problems[0].Error()
}

func TestScalarsKeepWhatTheirWriterMeant(t *testing.T) {
	for text, want := range map[string]any{
		"True": true, "~": nil, "1_000": 1000, "0x10": 16, "1.5e3": 1500.0, "'1'": "1",
		"no": "no", "0755": "0755", "02139": "02139", "2024-01-02": "2024-01-02", "1:30": "1:30",
		"123456789012345678901234567890": json.Number("123456789012345678901234567890"),
	} {
		assert.Equal(t, map[string]any{"k": want}, value(t, "d.yaml", "k: "+text), text)
	}
}

func TestNodesKnowTheirLines(t *testing.T) {
	for name, text := range map[string]string{"d.json": "{\"a\":\r\n[1,\r\n\r\n2]}", "d.yaml": "a:\n- 1\n\n- 2"} {
		root, problems := Parse(name, []byte(text))
		require.Empty(t, problems)
		items := root.Children[1].Children
		assert.Equal(t, []int32{1, 2, 4}, []int32{root.Children[0].Line, items[0].Line, items[1].Line}, name)
	}
}

func TestOwnKeysOutrankMergedOnesAndEarlierSourcesLaterOnes(t *testing.T) {
	got := value(t, "d.yaml", "- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {<<: [*x, *y], a: 3}").([]any)
	assert.Equal(t, map[string]any{"a": 3, "b": 1, "c": 2}, got[2])
	assert.Equal(t, map[string]any{"a": 1, "b": 1}, got[0], "the anchor is unchanged")
}

func TestAProblemNamesItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"d.yaml", "a: 1\na: 2", `^line 2: duplicate key "a" \(first on line 1\)`},
		{"d.json", "{\"a\": 1,\n\"a\": 2}", `^line 2: duplicate key "a"`},
		{"d.yaml", "a:\n\tb: 1", `^line 2: .*not tabs`},
		{"d.yaml", "a: 1\nb: c: d", `^line 2: .*quote values`},
		{"d.yaml", "a: 1\nb: {c: 1\n", `^line 2: .*close the bracket`},
		{"d.yaml", "a: 1\nb:\u00a02\nc: 3", `^line 2: .*no-break space`},
		{"d.yaml", "\n```yaml\na: 1\n```", `^line 2: remove the Markdown fence`},
		{"d.yaml", "a: 1\n---\nb: 2", `^line 2: a second YAML document`},
		{"d.yaml", "a: !env X", `^line 1: unknown tag !env`},
		{"d.yaml", "a: {{x}}", `^line 1: a key must be text`},
		{"d.yaml", "a: &a [*a]", `^line 1: alias \*a contains itself`},
		{"d.yaml", "<<: 1", `^line 1: << merges mappings`},
		{"d.yaml", "a: 1\nb: caf\xE9", `^line 2: .*save the file as UTF-8`},
		{"d.json", "[1,\n]", `^line 2: .*remove the comma`},
		{"d.JSON", "[\n// one\n1]", `^line 2: .*no comments`},
		{"d.json", "[NaN]", `^line 1: .*no NaN`},
		{"d.json", "[\u00a01]", `^line 1: .*no-break space`},
	} {
		assert.Regexp(t, c.want, problem(t, c.name, c.text))
	}
}

func TestNestingIsLimitedHoweverItComesAbout(t *testing.T) {
	nested := func(depth int, inside string) string {
		return strings.Repeat("[", depth) + inside + strings.Repeat("]", depth)
	}
	for name, inside := range map[string]string{"d.json": "1", "d.yaml": "a"} {
		value(t, name, nested(MaxDepth, inside))
		assert.Contains(t, problem(t, name, nested(MaxDepth+1, inside)), "nested more than 64")
		assert.Contains(t, problem(t, name, nested(100_000, inside)), "nested more than 64")
	}
	assert.Contains(t, problem(t, "d.yaml", "- &a "+nested(40, "a")+"\n- "+nested(40, "*a")), "line 2: nested more than 64")
}

func TestAnAliasBombIsRefusedButSharedSettingsAreNot(t *testing.T) {
	bomb := "- &a0 []\n"
	for i := range 30 {
		bomb += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	assert.Contains(t, problem(t, "d.yaml", bomb), "aliases expand")
	assert.Len(t, value(t, "d.yaml", "- &q {max_attempts: 3, idempotent: true, timeout: 10s}\n"+strings.Repeat("- *q\n", 50_000)), 50_001)
}

func TestHugeDocumentsAreRefusedUnparsed(t *testing.T) {
	_, problems := Parse("d.yaml", make([]byte, MaxBytes+1))
	assert.Equal(t, []Error{{Message: "larger than the limit of 64 MiB"}}, problems)
	assert.Contains(t, problem(t, "d.yaml", "{"+strings.Repeat("a,", maxYAMLEntries+1)), "more than 5000000 values")
}

// FuzzParse holds that nothing panics, and that JSON has the value that the standard library gives it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, null, "\u00e9"]}`, "a: &x {b: 1}\nc: {<<: *x}", "- |\n  a\n- ? b\n", "[1,]", "\xFF\xFEa\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		Parse("d.json", data)
		root, problems := Parse("d.yaml", data)
		if len(problems) > 0 {
			return
		}
		ours := root.Value()
		var want, got any
		if !utf8.Valid(data) || json.Unmarshal(data, &want) != nil || bytes.Contains(data, []byte("-0")) {
			return
		}
		text, err := json.Marshal(ours)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &got))
		require.Equal(t, want, got)
	})
}
