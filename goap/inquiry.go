package goap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/search"
	"github.com/goapher/goapher/internal/search/work"
)

// inquiry is a request that needs the full search, or an explanation.
type inquiry struct {
	request
	limit int64
	// single lists the actions that are held to one use. Each needs a bit of
	// state and few plans want one twice, so most join only when one does.
	single []int32
}

func (r *request) inquiry(ctx context.Context) *inquiry {
	q := &inquiry{request: *r, limit: min(int64(cmp.Or(r.opts.Effort, DefaultEffort)), search.Unlimited)}
	q.meter = work.NewMeter(ctx, cmp.Or(r.opts.MaxMemory, defaultMaxMemory))
	if r.opts.Optimal {
		q.limit = search.Unlimited
	}
	for i := range r.actions {
		// Left free, such an action could make the states endless.
		if a := &r.actions[i]; a.once && slices.ContainsFunc(a.effects, func(e effect) bool { return e.add }) {
			q.single = append(q.single, int32(i))
		}
	}
	return q
}

func (q *inquiry) plan(ctx context.Context) (*Plan, error) {
	var best *Plan
	for expanded := 0; ; {
		p := q.newProblem(q.single, q.soft)
		result := search.Solve(q.limited(p.task, q.opts.Budget), q.meter, q.limit, q.tuning)
		expanded += result.Expanded
		result.Expanded = expanded
		result.Plan = slices.DeleteFunc(result.Plan, func(a int32) bool { return int(a) >= len(q.actions) })

		if repeats := q.repeated(result.Plan); len(repeats) > 0 {
			q.single = append(q.single, repeats...)
			slices.Sort(q.single)
			if !result.Proven() { // the effort has gone into a plan that is of no use
				q.limit = max(q.limit, q.meter.Spent+q.limit/8)
			}
			continue
		}
		if !result.Found() {
			if result.Proven() && best == nil {
				return nil, q.diagnose(p)
			}
			return q.settle(ctx, best)
		}
		best = q.newPlan(result)
		if !best.Optimal {
			return q.settle(ctx, best)
		}
		if !q.weights.blurred(best.Objective) {
			return best, nil
		}
		coarse := q.weights.perOne
		if q.weights.scaled = scale(q.weights.expected, 2*best.Objective); q.weights.rounded && q.weights.perOne <= coarse {
			return best, nil
		}
	}
}

// settle answers for a search that stopped early, with best if that may do.
func (q *inquiry) settle(ctx context.Context, best *Plan) (*Plan, error) {
	err := ctx.Err()
	switch {
	case best != nil && !q.opts.Optimal && !errors.Is(err, context.Canceled):
		return best, nil
	case err != nil:
		return nil, fmt.Errorf("planning: %w", err)
	case q.meter.Spent < q.limit:
		return nil, fmt.Errorf("%w: out of memory; raise PlanOptions.MaxMemory", ErrSearchLimit)
	}
	return nil, fmt.Errorf("%w: no plan found within the effort, and none ruled out; an optimal search has no such limit", ErrSearchLimit)
}
