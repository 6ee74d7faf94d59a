package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/plantext"
	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/printable"
)

func (a *app) planCommand() *cobra.Command {
	var flags search
	var repeat int
	cmd := &cobra.Command{
		Use:     "plan FILE",
		Short:   "Print the cheapest plan, and run nothing",
		Example: "  goapher plan deploy.yaml\n  goapher plan deploy.yaml --set credits=0 --without fetch --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if repeat < 1 {
				return errors.New("--repeat must be at least 1")
			}
			report, err := flags.report(cmd.Context(), a, args[0], repeat)
			if err != nil {
				return err
			}
			err = a.showPlan(report, report, writeSteps)
			if cmd.Flags().Changed("repeat") && !a.json {
				page{a.stdout}.linef("median of %d: compile %v, plan %v", repeat, printable.Duration(report.Compile), printable.Duration(report.Plan))
			}
			return err
		},
	}
	flags.attach(cmd)
	flags.evidence.attach(cmd)
	a.addJSONFlag(cmd)
	cmd.Flags().IntVar(&repeat, "repeat", 1, "compile and plan `N` times, and print the median times")
	return cmd
}

func writeSteps(p page, plan *goap.Plan, first int) {
	const widest = 40
	width := 0
	for _, step := range plan.Steps {
		width = min(max(width, printable.Width(printable.Line(step.Action))), widest)
	}
	figures := stepFigures(plan)
	for i, step := range plan.Steps {
		p.linef("%3d. %s  %s", first+i, printable.Pad(printable.Line(step.Action), width), figures[i])
		writeBranches(p, plan, i)
	}
}

// stepFigures returns each step's cost and, in a schedule, its slot.
func stepFigures(plan *goap.Plan) []string {
	figures := make([]string, len(plan.Steps))
	var costs, starts, ends int
	for i, step := range plan.Steps {
		figures[i] = printable.Amount(step.Cost)
		costs = max(costs, len(figures[i]))
	}
	if plan.Schedule == nil {
		return figures
	}
	for _, slot := range plan.Schedule {
		starts, ends = max(starts, printable.Width(phrase.Span(slot.Start))), max(ends, printable.Width(phrase.Span(slot.End)))
	}
	for i, slot := range plan.Schedule {
		figures[i] = fmt.Sprintf("%-*s  %*s to %s", costs, figures[i], starts, phrase.Span(slot.Start), phrase.Span(slot.End))
	}
	for _, i := range plan.CriticalPath() {
		figures[i] = printable.Pad(figures[i], costs+starts+ends+len("   to ")) + "  critical"
	}
	return figures
}

func writeBranches(p page, plan *goap.Plan, step int) {
	for _, line := range plantext.Branches(plan, step) {
		p.linef("       %s", line)
	}
}
