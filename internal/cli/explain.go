package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
)

// An explanation is a plan's report with the reason for each step. Its indexes count the report's steps from 0.
type explanation struct {
	*planReport
	Reasons      []string `json:"reasons"`
	Dependencies [][]int  `json:"dependencies"`
	CriticalPath []int    `json:"critical_path"`
}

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
			return report.show(a, explain(report), writeReasons)
		},
	}
	flags.attach(cmd)
	a.addJSONFlag(cmd)
	return cmd
}

func explain(report *planReport) explanation {
	e := explanation{planReport: report, Reasons: []string{}, Dependencies: [][]int{}, CriticalPath: []int{}}
	for _, leg := range report.legs {
		offset := len(e.Reasons)
		e.Reasons = append(e.Reasons, reasons(leg.Plan)...)
		e.CriticalPath = append(e.CriticalPath, shifted(leg.Plan.CriticalPath(), offset)...)
		for _, earlier := range leg.Plan.Dependencies() {
			e.Dependencies = append(e.Dependencies, shifted(earlier, offset))
		}
	}
	return e
}

// reasons returns a line for each step, such as "fetch: gives fetched, which publish needs".
func reasons(plan *goap.Plan) []string {
	sentences := plan.Explain()
	for i, step := range plan.Steps {
		sentences[i] = step.Action + ": " + sentences[i]
	}
	return sentences
}

func shifted(indexes []int, by int) []int {
	moved := make([]int, len(indexes))
	for i, index := range indexes {
		moved[i] = index + by
	}
	return moved
}

func writeReasons(p page, plan *goap.Plan, first int) {
	for i, reason := range reasons(plan) {
		p.linef("%3d. %s", first+i, reason)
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
