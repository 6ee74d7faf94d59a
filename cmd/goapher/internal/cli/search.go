package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/planreport"
)

// A search is the flags of the commands that plan.
type search struct {
	source
	goalRequest goalRequest
	timeout     time.Duration
	optimal     bool
	without     []string
	// evidence is attached only where the command has no other use for a store.
	evidence evidence
}

func (s *search) attach(cmd *cobra.Command) {
	s.source.attach(cmd)
	s.goalRequest.attach(cmd)
	cmd.Flags().DurationVar(&s.timeout, "timeout", 0, "stop searching after this long, such as 10s")
	cmd.Flags().BoolVar(&s.optimal, "optimal", false, "search until the plan is proven cheapest")
	cmd.Flags().StringArrayVar(&s.without, "without", nil, "plan as if this `ACTION` were broken (repeatable)")
}

// check refuses flags that make no sense for dom.
func (s *search) check(dom *domain.Domain) error {
	if s.timeout < 0 {
		return errors.New("--timeout must not be negative")
	}
	if err := planreport.CheckNames(dom, dom.State, s.without); err != nil {
		return fmt.Errorf("--without: %w", err)
	}
	return nil
}

// plan searches once, and times nothing but the search.
func (s *search) plan(ctx context.Context, dom *domain.Domain, planner *goap.Planner) ([]domain.Leg, time.Duration, error) {
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	start := time.Now()
	legs, err := dom.PlanBranches(ctx, planner, goap.PlanOptions{Optimal: s.optimal, Exclude: s.without})
	return legs, time.Since(start), err
}

// report loads a domain, and compiles and plans it the given number of times.
func (s *search) report(ctx context.Context, a *app, path string, times int) (*planreport.Report, error) {
	dom, err := a.load(path, s.source)
	if err != nil {
		return nil, err
	}
	if err := s.check(dom); err != nil {
		return nil, err
	}
	if err := s.goalRequest.apply(ctx, a, dom); err != nil {
		return nil, err
	}
	if err := s.evidence.fitForPlan(ctx, a, dom); err != nil {
		return nil, err
	}
	var planner *goap.Planner
	var compiling, planning []time.Duration
	for len(compiling) == 0 || len(compiling) < times && ctx.Err() == nil {
		start := time.Now()
		if planner, err = goap.NewPlanner(dom.Actions); err != nil {
			return nil, err
		}
		compiling = append(compiling, time.Since(start))
	}
	var legs []domain.Leg
	for range times {
		var took time.Duration
		legs, took, err = s.plan(ctx, dom, planner)
		planning = append(planning, took)
		if planreport.Unfinished(err) {
			break
		}
	}
	report, err := planreport.New(dom, legs, err)
	if err != nil {
		return nil, err
	}
	if len(dom.Config.Sensors) > 0 {
		page{a.stderr}.linef("the sensors were not read: give what they would read with --set")
	}
	report.Compile, report.Plan = median(compiling), median(planning)
	return report, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}
