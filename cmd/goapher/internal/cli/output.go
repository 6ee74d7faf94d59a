package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/internal/text/printable"
)

func (a *app) addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
}

// print writes a command's result: value with --json, and otherwise what text writes.
func (a *app) print(value any, text func(page)) error {
	if a.json {
		err := writeJSON(a.stdout, value)
		a.printed = err == nil
		return err
	}
	buffer := bufio.NewWriter(a.stdout)
	text(page{buffer})
	return buffer.Flush()
}

// A page takes lines of text, and keeps whatever is put into them from steering the terminal.
type page struct{ w io.Writer }

func (p page) linef(format string, args ...any) {
	fmt.Fprintln(p.w, printable.Line(fmt.Sprintf(format, args...)))
}

// table writes rows of cells in aligned columns.
func (p page) table(rows [][]string) {
	table := tabwriter.NewWriter(p.w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // the page's own writer keeps the error
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// errorReport is what --json prints in place of a result.
type errorReport struct {
	Status   string    `json:"status"`
	Error    string    `json:"error"`
	Problems []problem `json:"problems,omitempty"`
}

// A problem is an error or a warning at a place in a file.
type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func problemsIn(err error) []problem {
	var problems []problem
	switch err := err.(type) { //nolint:errorlint // a wrapped problem is only part of another message
	case *domain.Error:
		problems = []problem{{File: err.File, Line: err.Line, Message: err.Err.Error()}}
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			problems = append(problems, problemsIn(part)...)
		}
	}
	return problems
}
