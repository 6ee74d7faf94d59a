package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
)

func (a *app) studyCommands() []*cobra.Command {
	return []*cobra.Command{a.testCommand(), a.simulateCommand(), a.tuneCommand()}
}

// A study is the arguments that simulate and tune share.
type study struct {
	source
	evidence
	runs     int
	seed     uint64
	report   string
	arrivals string
}

func (s *study) attach(a *app, cmd *cobra.Command) {
	s.source.attach(cmd)
	s.evidence.attach(cmd)
	a.addJSONFlag(cmd)
	cmd.Flags().IntVar(&s.runs, "runs", 10_000, "how many runs to simulate")
	cmd.Flags().StringVar(&s.arrivals, "arrivals", "", "make the runs a fleet that shares groups and providers, arriving at this `RATE`: 50/s, 10/m or at-once")
	cmd.Flags().Uint64Var(&s.seed, "seed", 0, "chooses the luck of the runs; the same seed gives the same result")
	cmd.Flags().StringVar(&s.report, "report", "", "also write a page with charts to this HTML `FILE`")
}

// subject is what a study is of.
type subject struct {
	*domain.Domain
	fitted      tune.Fitted
	arrivalRate float64
}

func (s subject) scenario() tune.Scenario {
	return tune.Scenario{
		Actions: s.Actions, Goal: s.Goal, State: s.State, Config: s.Config, Faults: s.Faults, StandIns: s.StandIns, ArrivalRate: s.arrivalRate,
	}
}

// prepare loads the domain, and fits its faults if that was asked for.
func (s *study) prepare(ctx context.Context, a *app, path string) (sub subject, err error) {
	if s.runs < 1 {
		return sub, errors.New("--runs must be at least 1")
	}
	if sub.arrivalRate, err = arrivalRate(s.arrivals); err != nil {
		return sub, err
	}
	for _, input := range append([]string{path, s.db.flag}, s.journals...) {
		if sameFile(s.report, input) {
			return sub, fmt.Errorf("--report would write over %s", input)
		}
	}
	if sub.Domain, err = a.load(path, s.source); err != nil {
		return sub, err
	}
	if sub.fitted, err = s.fit(ctx, a, sub.Domain); err != nil {
		return sub, err
	}
	planner, err := goap.NewPlanner(sub.Actions)
	if err != nil {
		return sub, err
	}
	if _, err := sub.Plan(ctx, planner, goap.PlanOptions{}); errors.As(err, new(*goap.NoPlanError)) {
		page{a.stderr}.linef("warning: no run can succeed: %v", err)
	} else if len(sub.Faults) == 0 {
		page{a.stderr}.linef("warning: no action has faults, so every attempt succeeds: add faults: {failure_rate: 0.3}, say, or use --fit")
	}
	if sub.arrivalRate == 0 && sub.hasProviderFaults() {
		page{a.stderr}.linef("warning: each run has its provider to itself: for a fleet that shares it, add --arrivals 50/s or --arrivals at-once, say")
	}
	for _, list := range sub.listsWithoutStandIns() {
		page{a.stderr}.linef("warning: the list %q is taken to have one item: give it a size with stand_ins: {%[1]s: {count: 20}}, say", list)
	}
	return sub, nil
}

func (s subject) hasProviderFaults() bool {
	for _, p := range s.Faults {
		if p.Provider != (fault.Provider{}) {
			return true
		}
	}
	return false
}

// listsWithoutStandIns returns the templates' lists that an action produces, and for which the file has no stand-in.
func (s subject) listsWithoutStandIns() []string {
	g, err := goap.Ground(s.Actions, nil)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(g.Lists, func(list string) bool {
		return s.StandIns[list] != nil || s.State[list] != nil || !slices.ContainsFunc(s.Actions, func(a goap.ActionSpec) bool {
			_, produced := a.Effects[list].(goap.Output)
			return produced
		})
	})
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (s *study) writeReport(write func(io.Writer) error) error {
	if s.report == "" {
		return nil
	}
	var page bytes.Buffer
	err := write(&page)
	if err == nil {
		err = os.WriteFile(s.report, page.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}

// cutOff turns the error of work that was interrupted into the exit status for that.
func (a *app) cutOff(err error) error {
	if errors.Is(err, context.Canceled) {
		page{a.stderr}.linef("interrupted")
		return exitNotReached
	}
	return err
}
