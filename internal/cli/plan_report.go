package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/printable"
)

const (
	statusPlanned     = "planned"
	statusNoPlan      = "no_plan"
	statusSearchLimit = "search_limit"
)

// A planReport is the answer of a search, as plan and explain print it.
type planReport struct {
	Status      string            `json:"status"`
	Steps       []string          `json:"steps"`
	Cost        float64           `json:"cost"`
	Optimal     bool              `json:"optimal"`
	LowerBound  float64           `json:"lower_bound"`
	Expanded    int               `json:"expanded"`
	Uses        goap.Resources    `json:"uses,omitempty"`
	SoftMet     []string          `json:"soft_met,omitempty"`
	SoftUnmet   []string          `json:"soft_unmet,omitempty"`
	Explanation string            `json:"explanation"`
	NoPlan      *goap.NoPlanError `json:"no_plan,omitempty"`
	Compile     time.Duration     `json:"compile_ns"`
	Plan        time.Duration     `json:"plan_ns"`

	domain *domain.Domain
	legs   []domain.Leg
}

// newPlanReport turns the three answers of a search into a report. Any other error stays an error.
func newPlanReport(dom *domain.Domain, legs []domain.Leg, err error) (*planReport, error) {
	r := &planReport{Steps: []string{}, Uses: goap.Resources{}, domain: dom, legs: legs}
	switch {
	case errors.As(err, &r.NoPlan):
		r.Status, r.Explanation = statusNoPlan, err.Error()
	case unfinished(err):
		r.Status, r.Explanation = statusSearchLimit, "the search stopped before it had an answer: "+whyUnfinished(err)
	case err != nil:
		return nil, err
	default:
		r.Status, r.Optimal = statusPlanned, true
		var sentences []string
		for _, leg := range legs {
			r.add(leg.Plan)
			sentences = append(sentences, reasons(leg.Plan)...)
		}
		r.Explanation = strings.Join(sentences, "\n")
	}
	return r, nil
}

func whyUnfinished(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "--timeout has passed"
	case errors.Is(err, context.Canceled):
		return "it was interrupted"
	}
	return err.Error()
}

func (r *planReport) add(plan *goap.Plan) {
	r.Steps = append(r.Steps, plan.Names()...)
	r.Cost += plan.Cost
	r.LowerBound += plan.LowerBound
	r.Expanded += plan.Expanded
	r.Optimal = r.Optimal && plan.Optimal
	r.SoftMet = append(r.SoftMet, plan.SoftMet...)
	r.SoftUnmet = append(r.SoftUnmet, plan.SoftUnmet...)
	for resource, used := range plan.Uses {
		r.Uses[resource] += used
	}
}

// show prints the report, with the steps of each leg as steps writes them, and returns the command's exit status.
func (r *planReport) show(a *app, value any, steps func(p page, plan *goap.Plan, first int)) error {
	err := a.print(value, func(p page) {
		if r.Status != statusPlanned {
			r.writeFailure(p)
			return
		}
		first, stages := 1, r.domain.Goal.Stages()
		for i, leg := range r.legs {
			if len(stages) > 1 || len(stages[i]) > 1 {
				p.linef("goal %v", leg.Goal)
			}
			steps(p, leg.Plan, first)
			first += len(leg.Plan.Steps)
		}
		r.writeSummary(p)
	})
	if err == nil && r.Status != statusPlanned {
		return exitNotReached
	}
	return err
}

func (r *planReport) writeFailure(p page) {
	if r.NoPlan == nil || r.NoPlan.Error() != r.Explanation {
		for line := range strings.SplitSeq(r.Explanation, "\n") {
			p.linef("%s", line)
		}
		return
	}
	p.linef("no plan:")
	for _, clause := range r.NoPlan.Chain {
		p.linef("  %s", clause)
	}
	for _, hint := range r.NoPlan.Hints {
		p.linef("hint: %s", hint)
	}
}

func (r *planReport) writeSummary(p page) {
	proof := "proven cheapest"
	if !r.Optimal {
		proof = fmt.Sprintf("not proven cheapest (lower bound %s; try --optimal)", printable.Amount(r.LowerBound))
	}
	if len(r.Steps) == 0 {
		p.linef("nothing to do: the goal already holds")
	} else {
		p.linef("%s, cost %s, %s", printable.Count(len(r.Steps), "step"), printable.Amount(r.Cost), proof)
	}
	if len(r.Uses) > 0 {
		p.linef("uses %s", resources(r.Uses))
	}
	if len(r.SoftMet) > 0 {
		p.linef("soft goals met: %s", strings.Join(r.SoftMet, ", "))
	}
	if len(r.SoftUnmet) > 0 {
		p.linef("soft goals not met: %s", strings.Join(r.SoftUnmet, ", "))
	}
}

func resources(r goap.Resources) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(r)) {
		parts = append(parts, printable.Amount(r[name])+" "+name)
	}
	return strings.Join(parts, ", ")
}
