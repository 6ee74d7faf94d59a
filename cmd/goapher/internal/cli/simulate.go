package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
	"github.com/goapher/goapher/tune/report"
)

func (a *app) simulateCommand() *cobra.Command {
	var (
		flags study
		aware bool
	)
	cmd := &cobra.Command{
		Use:   "simulate FILE",
		Short: "Measure the success rate, cost and time under the faults in the file",
		Long:  "Simulate many runs under each action's faults. Nothing is run, and no time passes.",
		Example: `  goapher simulate deploy.yaml --runs 50000 --report deploy.html
  goapher simulate deploy.yaml --fit --failure-aware
  goapher simulate charge.yaml --runs 5000 --arrivals at-once`,
		RunE: func(cmd *cobra.Command, args []string) error {
			sub, err := flags.prepare(cmd.Context(), a, args[0])
			if err != nil {
				return err
			}
			titles, scenarios := []string{""}, []tune.Scenario{sub.scenario()}
			if aware {
				titles, scenarios = []string{"by cost alone", "failure-aware"}, append(scenarios, sub.scenario())
				scenarios[0].Config.Planning.SuccessRates = nil
				if scenarios[1].Config.Planning.SuccessRates, err = sub.Faults.SuccessRates(sub.Actions); err != nil {
					return err
				}
			}
			var columns []report.Column
			for i, s := range scenarios {
				summary, err := tune.Simulate(cmd.Context(), s, tune.SimulateOptions{Runs: flags.runs, Seed: flags.seed})
				if err != nil {
					return a.cutOff(err)
				}
				columns = append(columns, report.Column{Title: titles[i], Summary: summary})
			}
			if err := flags.writeReport(func(w io.Writer) error { return report.Simulation(w, sub.Name, columns...) }); err != nil {
				return err
			}

			result := simulation{figures: figuresOf(columns[len(columns)-1].Summary), Seed: flags.seed, Fitted: sub.fitted.Model}
			if aware {
				result.ByCostAlone = new(figuresOf(columns[0].Summary))
			}
			return a.print(result, func(p page) {
				writeFitted(p, sub.fitted)
				simulated := printable.Count(flags.runs, "simulated run")
				if result.Fleet != nil {
					simulated = fmt.Sprintf("the mean of %d fleets of %s", result.Fleet.Repeats, simulated)
				}
				p.linef("%s: %s, with 95%% confidence intervals", sub.Name, simulated)
				fmt.Fprint(p.w, "\n", report.Table(columns...))
			})
		},
	}
	flags.attach(a, cmd)
	cmd.Flags().BoolVar(&aware, "failure-aware", false, "compare planning by cost alone with planning that weighs the faults")
	return cmd
}

// simulation is what simulate --json prints.
type simulation struct {
	figures
	Seed        uint64      `json:"seed"`
	ByCostAlone *figures    `json:"by_cost_alone,omitempty"`
	Fitted      fault.Model `json:"fitted,omitempty"`
}

// figures is a summary with its values at the top, where a script looks for them.
type figures struct {
	Runs int `json:"runs"`
	measures
	Statuses  map[graph.Status]int `json:"statuses"`
	Fallbacks int                  `json:"fallbacks,omitempty"`
	// Low and High are the ends of the 95% confidence intervals.
	Low   measures      `json:"low"`
	High  measures      `json:"high"`
	Fleet *fleetFigures `json:"fleet,omitempty"`
}

type measures struct {
	SuccessRate  float64       `json:"success_rate"`
	MeanAttempts float64       `json:"mean_attempts"`
	MeanCost     float64       `json:"mean_cost"`
	MeanReplans  float64       `json:"mean_replans"`
	MeanTime     time.Duration `json:"mean_time_ns"`
	P50          time.Duration `json:"p50_ns"`
	P95          time.Duration `json:"p95_ns"`
	P99          time.Duration `json:"p99_ns"`
}

func figuresOf(s *tune.Summary) figures {
	return figures{
		Runs: s.Runs, Statuses: s.Statuses, Fallbacks: s.Fallbacks, Fleet: fleetFiguresOf(s.Fleet),
		measures: measures{
			s.SuccessRate.Value, s.MeanAttempts.Value, s.MeanCost.Value, s.MeanReplans.Value,
			s.MeanTime.Value, s.P50.Value, s.P95.Value, s.P99.Value,
		},
		Low:  measures{s.SuccessRate.Low, s.MeanAttempts.Low, s.MeanCost.Low, s.MeanReplans.Low, s.MeanTime.Low, s.P50.Low, s.P95.Low, s.P99.Low},
		High: measures{s.SuccessRate.High, s.MeanAttempts.High, s.MeanCost.High, s.MeanReplans.High, s.MeanTime.High, s.P50.High, s.P95.High, s.P99.High},
	}
}
