package goaptest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/internal/text/textfile"
)

// updateVariable is not a flag, which could clash with one of the test's own.
const updateVariable = "GOAPTEST_UPDATE"

const maxGoldenSize = 64 << 20

// Golden asserts that the plan is the one in a file, which has a line for each step with its cost, or the line
// "no plan". With GOAPTEST_UPDATE=1 in the environment, it writes the file instead.
func (a *PlanAssertions) Golden(path string) bool {
	a.t.Helper()
	if !a.ready() {
		return false
	}
	var got []string
	for _, step := range a.steps {
		got = append(got, strings.TrimSpace(printable.Line(step.String())))
	}
	if a.none != nil {
		got = []string{"no plan"}
	}

	if update := os.Getenv(updateVariable); update != "" && update != "0" && update != "false" {
		err := writeLines(path, got)
		return err == nil || a.reportInvalid(err)
	}
	want, err := readLines(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w: run with %s=1 to write it", err, updateVariable)
	}
	if err != nil {
		return a.reportInvalid(err)
	}
	return a.check(slices.Equal(got, want), "the plan differs from %s (%s=1 accepts it):\n%s", path, updateVariable, difference(want, got))
}

func writeLines(path string, lines []string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(append(lines, ""), "\n")), 0o666)
}

func readLines(path string) ([]string, error) {
	data, err := textfile.Read(path, maxGoldenSize)
	if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines, nil
}
