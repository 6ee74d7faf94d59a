package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/plantext"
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
	for i, step := range plan.Steps {
		p.linef("%3d. %s  %s", first+i, printable.Pad(printable.Line(step.Action), width), printable.Amount(step.Cost))
		writeBranches(p, plan, i)
	}
}

func writeBranches(p page, plan *goap.Plan, step int) {
	for _, line := range plantext.Branches(plan, step) {
		p.linef("       %s", line)
	}
}
