package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/planreport"
)

func (a *app) explainCommand() *cobra.Command {
	var flags search
	cmd := &cobra.Command{
		Use:     "explain FILE",
		Short:   "Say why each step is in the plan, or why there is no plan",
		Example: "  goapher explain deploy.yaml\n  goapher explain deploy.yaml --without approve",
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := flags.report(cmd.Context(), a, args[0], 1)
			if err != nil {
				return err
			}
			return a.showPlan(report, report.Explain(), func(p page, plan *goap.Plan, first int) { writeReasons(p, plan, first, report.Waits) })
		},
	}
	flags.attach(cmd)
	flags.evidence.attach(cmd)
	a.addJSONFlag(cmd)
	return cmd
}

func writeReasons(p page, plan *goap.Plan, first int, waits map[string][]string) {
	for i, reason := range planreport.Reasons(plan) {
		p.linef("%3d. %s", first+i, reason)
		if own := waits[cmp.Or(plan.Steps[i].Template, plan.Steps[i].Action)]; own != nil {
			p.linef("       %s", strings.Join(own, ", and "))
		}
		writeBranches(p, plan, i)
	}
	// Where every step is on it, the critical path says nothing new.
	if path := plan.CriticalPath(); len(path) > 0 && len(path) < len(plan.Steps) {
		names := make([]string, len(path))
		for i, step := range path {
			names[i] = plan.Steps[step].Action
		}
		p.linef("critical path: %s", strings.Join(names, " → "))
	}
}
