package textfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":             "aé\n",
		"a byte order mark": "\xEF\xBB\xBFaé\n",
		"CRLF":              "aé\r\n",
		"CR":                "aé\r",
		"DOS end of file":   "aé\r\n\x1a",
		"UTF-16LE":          "\xFF\xFEa\x00\xE9\x00\r\x00\n\x00",
		"UTF-16BE":          "\xFE\xFF\x00a\x00\xE9\x00\n",
		"UTF-16LE, no mark": "a\x00\xE9\x00\n\x00",
		"UTF-16BE, no mark": "\x00a\x00\xE9\x00\n",
		"UTF-32LE":          "\xFF\xFE\x00\x00a\x00\x00\x00\xE9\x00\x00\x00\n\x00\x00\x00",
	} {
		text, err := Decode([]byte(saved))
		assert.NoError(t, err, name)
		assert.Equal(t, "aé\n", string(text), name)
	}
}

func TestWhatIsNotUnicodeTextIsRefusedWithItsLine(t *testing.T) {
	_, err := Decode([]byte("a\r\ncaf\xE9"))
	assert.Equal(t, &EncodingError{Line: 2, Byte: 0xE9}, err)
	_, err = Decode([]byte("PK\x03\x04\x00"))
	assert.ErrorContains(t, err, "not a text file")
}

func TestTheLimitOfSizeIsExact(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	require.NoError(t, os.WriteFile(path, make([]byte, 1025), 0o600))
	data, err := Read(path, 1025)
	assert.NoError(t, err)
	assert.Len(t, data, 1025)
	_, err = Read(path, 1024)
	assert.EqualError(t, err, "larger than the limit of 1 KiB")

	stream := strings.NewReader("0123456789")
	_, err = ReadAll(stream, 3)
	assert.EqualError(t, err, "larger than the limit of 3 bytes")
	assert.Equal(t, 6, stream.Len(), "it reads no further than it must")
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "a\r\n", "\xFF\xFEa", "\xFE\xFF\xD8\x00", "\x00\x00\xFE\xFF\x00", "\xE9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := Decode(data); err == nil {
			require.True(t, utf8.Valid(text))
			require.False(t, bytes.ContainsAny(text, "\r\x00"))
		}
	})
}
