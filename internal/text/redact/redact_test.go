package redact

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestPlainDropsWhatSteersATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b(B\x1b[0m x":          "FAIL x",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a":   "link",
		"a\r\nb\rc\u2028d\x00\u202e\te":          "a\nb\nc\nd\te",
		"\x1b]never closed\nnext \xff\x1b\x1b[3": "\nnext \uFFFD",
	} {
		assert.Equal(t, want, Plain(text))
	}
}

func TestSecretsAreMasked(t *testing.T) {
	const secret = "hunter2-0123456789abcdef"
	for _, form := range []string{
		"postgres://app:%@db/x", "redis://:p@%@db", "Authorization: Token %", "curl -H 'Bearer %'", `{"api_key": "%"}`,
		`{\"password\":\"%\"}`, "DB_PASSWORD=%", "password: %", "--token %", "GET /v1?key=%&x=1", "key sk-ant-% is wrong",
		"x-api-key: %", "-----BEGIN RSA PRIVATE KEY-----\n%\n", "Cookie: a=b; id=%", "access_token: %",
	} {
		masked := Secrets(strings.Replace(form, "%", secret, 1))
		assert.NotContains(t, masked, "hunter2", form)
		assert.Contains(t, masked, Mask, form)
	}
}

func TestOrdinaryWordsAreNotMasked(t *testing.T) {
	for _, text := range []string{
		"unexpected token: EOF", "max_tokens=4096", "password authentication failed", "basic authentication failed",
		"http://host:8080/a@b", "the task-0123456789abcdefgh is done", "KeyError: 'token'",
	} {
		assert.Equal(t, text, Secrets(text))
	}
}

func FuzzText(f *testing.F) {
	f.Add("\x1b[31m"+strings.Repeat("é", 40)+" token=abc", 20)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		limit = 10 + limit&1023
		got := Text(text, limit)
		assert.True(t, utf8.ValidString(got))
		assert.LessOrEqual(t, len(got), limit)
		assert.NotContains(t, got, "\x1b")
	})
}
