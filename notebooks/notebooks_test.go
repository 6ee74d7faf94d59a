package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shown is a cell's text, with a mark for each picture. Pictures may differ in their last digits between machines.
func shown(c *cell) string {
	var b strings.Builder
	for _, o := range c.Outputs {
		if b.WriteString(strings.Join(o.Text, "")); o.Data != nil {
			b.WriteString("[picture]\n")
		}
	}
	return b.String()
}

func TestEveryCellRunsAndPrintsWhatIsCommitted(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles other programs")
	}
	committed, err := readAll(".")
	require.NoError(t, err)
	fresh, err := readAll(".")
	require.NoError(t, err)
	require.NoError(t, execute(t.Context(), ".", fresh))
	for b, book := range fresh {
		for n, c := range book.codeCells() {
			assert.Equal(t, shown(committed[b].codeCells()[n]), shown(c), "%s: refresh it with: go run ./notebooks", book.place(n))
		}
	}
}

func TestACellThatTheKernelWouldRefuseIsRefusedWithItsPlace(t *testing.T) {
	for want, sources := range map[string][]string{
		"a.ipynb[1]:2: undefined: later": {"%%\nlater()", "func later() {}"},
		"a.ipynb[2]:2: undefined: local": {"%%\nlocal := 1\n_ = local", "%%\n_ = local"},
		"a.ipynb[1]:1: only the kernel":  {"%env A b"},
	} {
		book := &notebook{path: "a.ipynb"}
		for _, source := range sources {
			book.Cells = append(book.Cells, cell{Type: "code", Source: textOf(source)})
		}
		assert.ErrorContains(t, execute(t.Context(), ".", []*notebook{book}), want)
	}
}
