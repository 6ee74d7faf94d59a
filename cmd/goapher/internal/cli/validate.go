package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/internal/text/printable"
)

// warningsShown keeps a catalogue of thousands of unused tools from flooding the terminal. JSON has them all.
const warningsShown = 50

type validation struct {
	Status   string    `json:"status"`
	Name     string    `json:"name"`
	Actions  int       `json:"actions"`
	Runnable bool      `json:"runnable"`
	Warnings []problem `json:"warnings"`
}

func (a *app) validateCommand() *cobra.Command {
	var file source
	cmd := &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a domain file, and warn of likely mistakes",
		RunE: func(cmd *cobra.Command, args []string) error {
			dom, planner, err := a.compile(args[0], file)
			if err != nil {
				return err
			}
			deadEnds := dom.DeadEnds(cmd.Context(), planner)
			warnings := slices.Concat(deadEnds, file.numberWarnings(args[0], dom), dom.Warnings(planner))

			result := validation{Status: "valid", Name: dom.Name, Actions: len(dom.Actions), Runnable: dom.Runnable() == nil, Warnings: []problem{}}
			for _, w := range warnings {
				result.Warnings = append(result.Warnings, problemsIn(w)...)
			}
			return a.print(result, func(p page) { result.write(p, args[0]) })
		},
	}
	file.attach(cmd)
	a.addJSONFlag(cmd)
	return cmd
}

// warnBeforeRun prints the warnings that bear on what a run will do.
func (a *app) warnBeforeRun(path string, file source, dom *domain.Domain) {
	var warnings []problem
	for _, w := range append(file.numberWarnings(path, dom), dom.RunWarnings()...) {
		warnings = append(warnings, problemsIn(w)...)
	}
	writeWarnings(page{a.stderr}, path, warnings)
}

// numberWarnings finds the values of --set that became a number with another spelling.
func (s source) numberWarnings(path string, dom *domain.Domain) []*domain.Error {
	var warnings []*domain.Error
	for _, assignment := range s.set {
		key, text, _ := strings.Cut(assignment, "=")
		var got string
		switch number := dom.State[key].(type) {
		case int:
			got = strconv.Itoa(number)
		case float64:
			got = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if got != "" && got != strings.TrimSpace(text) {
			const format = `--set %s: %s is a number, which a command or a placeholder gets as %s; quote it to keep its spelling: --set '%[1]s="%[2]s"'`
			warnings = append(warnings, &domain.Error{File: path, Err: fmt.Errorf(format, key, text, got)})
		}
	}
	return warnings
}

func writeWarnings(p page, file string, warnings []problem) {
	for _, w := range warnings[:min(len(warnings), warningsShown)] {
		if w.Line == 0 {
			p.linef("%s: warning: %s", w.File, w.Message)
		} else {
			p.linef("%s:%d: warning: %s", w.File, w.Line, w.Message)
		}
	}
	if more := len(warnings) - warningsShown; more > 0 {
		p.linef("%s: and %s; validate --json lists all", file, printable.Count(more, "more warning"))
	}
}

func (v validation) write(p page, file string) {
	writeWarnings(p, file, v.Warnings)
	p.linef("%s is valid: %s, %s", file, printable.Count(v.Actions, "action"), printable.Count(len(v.Warnings), "warning"))
	if !v.Runnable {
		p.linef("It can be planned but not run: some actions have nothing to run.")
	}
}
