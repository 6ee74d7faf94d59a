package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/printable"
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
			warnings := dom.Warnings(planner)
			_, err = dom.Plan(cmd.Context(), planner, goap.PlanOptions{})
			if _, proven := errors.AsType[*goap.NoPlanError](err); proven {
				warnings = append([]*domain.Error{{File: args[0], Err: err}}, warnings...)
			}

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

func (v validation) write(p page, file string) {
	for _, w := range v.Warnings[:min(len(v.Warnings), warningsShown)] {
		if w.Line == 0 {
			p.linef("%s: warning: %s", w.File, w.Message)
		} else {
			p.linef("%s:%d: warning: %s", w.File, w.Line, w.Message)
		}
	}
	if more := len(v.Warnings) - warningsShown; more > 0 {
		p.linef("%s: and %s; --json lists all", file, printable.Count(more, "more warning"))
	}
	p.linef("%s is valid: %s, %s", file, printable.Count(v.Actions, "action"), printable.Count(len(v.Warnings), "warning"))
	if !v.Runnable {
		p.linef("It can be planned but not run: some actions have nothing to run.")
	}
}
