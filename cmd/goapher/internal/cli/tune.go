package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
	"github.com/goapher/goapher/tune/report"
)

func (a *app) tuneCommand() *cobra.Command {
	var (
		flags     study
		opts      tune.Options
		objective string
	)
	cmd := &cobra.Command{
		Use:   "tune FILE",
		Short: "Find how often to retry each action before replanning",
		Long: `Search each action's attempts and backoff, by simulation under its faults, for
the cheapest or fastest settings that reach a success rate. With --arrivals it
also searches each group's breaker. Nothing is run, and the file is not changed.
The exit status is 1 if no settings reach the rate.`,
		Example: `  goapher tune deploy.yaml --objective fastest --success-rate 0.999
  goapher tune deploy.yaml --fit --report deploy.html
  goapher tune charge.yaml --runs 2000 --arrivals 40/s`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.SuccessRate == 0 {
				return errors.New("--success-rate must be above 0")
			}
			sub, err := flags.prepare(cmd.Context(), a, args[0])
			if err != nil {
				return err
			}
			opts.Objective, opts.Runs, opts.Seed = tune.Objective(strings.ToLower(objective)), flags.runs, flags.seed
			r, err := tune.Recommend(cmd.Context(), sub.scenario(), opts)
			if err != nil {
				return a.cutOff(err)
			}
			if err := flags.writeReport(func(w io.Writer) error { return report.Tuning(w, sub.Name, r) }); err != nil {
				return err
			}
			err = a.print(tuningOf(r, flags.seed, sub.fitted.Model), func(p page) {
				writeFitted(p, sub.fitted)
				fmt.Fprint(p.w, report.Text(r))
				if yaml := r.YAML(); yaml != "" {
					fmt.Fprintf(p.w, "\nIn the domain file:\n\n%s\nIn Go:\n\n%s", yaml, r.Go())
				}
			})
			if err == nil && !r.Met {
				return exitNotReached
			}
			return err
		},
	}
	flags.attach(a, cmd)
	cmd.Flags().StringVar(&objective, "objective", string(tune.Cheapest), "what to minimise: cheapest or fastest")
	cmd.Flags().Float64Var(&opts.SuccessRate, "success-rate", 0.99, "the share of the runs that must reach the goal")
	cmd.Flags().IntSliceVar(&opts.Attempts, "attempts", nil, "the values `N,...` of max_attempts to try (default 1,2,3,4,5,7,10)")
	cmd.Flags().DurationSliceVar(&opts.Backoffs, "backoffs", nil, "the values `D,...` of backoff_initial to try (default 50ms,250ms,1s,4s,15s,1m)")
	cmd.Flag("backoffs").DefValue = "" // or the help shows "[]"
	objectives := []string{string(tune.Cheapest), string(tune.Fastest)}
	_ = cmd.RegisterFlagCompletionFunc("objective", cobra.FixedCompletions(objectives, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// tuning is what tune --json prints.
type tuning struct {
	Objective   tune.Objective `json:"objective"`
	Required    float64        `json:"required_success_rate"`
	Met         bool           `json:"met"`
	Seed        uint64         `json:"seed"`
	Today       figures        `json:"today"`
	Recommended figures        `json:"recommended"`
	Actions     []tunedAction  `json:"actions"`
	Groups      []tunedGroup   `json:"groups,omitempty"`
	TradeOff    []tune.Point   `json:"trade_off"`
	YAML        string         `json:"yaml"`
	Go          string         `json:"go"`
	Fitted      fault.Model    `json:"fitted,omitempty"`
}

type tunedAction struct {
	Action      string        `json:"action"`
	Changed     bool          `json:"changed"`
	Today       retrySettings `json:"today"`
	Recommended retrySettings `json:"recommended"`
	Why         string        `json:"why"`
}

type tunedGroup struct {
	Group       string       `json:"group"`
	Changed     bool         `json:"changed"`
	Today       qos.GroupQos `json:"today"`
	Recommended qos.GroupQos `json:"recommended"`
	Why         string       `json:"why"`
}

type retrySettings struct {
	MaxAttempts    int           `json:"max_attempts"`
	Idempotent     bool          `json:"idempotent"`
	BackoffInitial time.Duration `json:"backoff_initial_ns"`
}

func tuningOf(r *tune.Recommendation, seed uint64, fitted fault.Model) tuning {
	settings := func(q qos.ActionQos) retrySettings {
		return retrySettings{q.MaxAttempts, q.Idempotent, q.Delay(1, 0.5)}
	}
	t := tuning{
		Objective: r.Objective, Required: r.Required, Met: r.Met, Seed: seed, Today: figuresOf(r.Today), Recommended: figuresOf(r.Recommended),
		Actions: []tunedAction{}, TradeOff: r.TradeOff, YAML: r.YAML(), Go: r.Go(), Fitted: fitted,
	}
	for _, a := range r.Advice {
		t.Actions = append(t.Actions, tunedAction{a.Action, a.Changed, settings(a.Today), settings(a.Recommended), a.Why})
	}
	for _, a := range r.Groups {
		t.Groups = append(t.Groups, tunedGroup{a.Group, a.Changed, a.Today, a.Recommended, a.Why})
	}
	return t
}
