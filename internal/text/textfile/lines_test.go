package textfile

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func linesOf(t *testing.T, r io.Reader) (lines []string) {
	require.NoError(t, EachLine(r, 8<<20, func(number int, line []byte) error {
		lines = append(lines, fmt.Sprint(number, ":", len(line)))
		return nil
	}))
	return lines
}

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	for _, end := range []string{"", "\r", "\n", "\r\n"} {
		text := "a\r\nbb\r\rccc\n\n\uFEFFdddd" + end
		want := []string{"1:1", "2:2", "4:3", "6:4"}
		assert.Equal(t, want, linesOf(t, strings.NewReader(text)))
		assert.Equal(t, want, linesOf(t, iotest.OneByteReader(strings.NewReader(text))))
	}
}

// To search the line from its start after each read would take many minutes.
func TestALongLineMayComeByteByByte(t *testing.T) {
	assert.Equal(t, []string{"1:2000000"}, linesOf(t, iotest.OneByteReader(strings.NewReader(strings.Repeat("x", 2e6)))))
}
