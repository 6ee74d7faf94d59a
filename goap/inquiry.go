package goap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/internal/plan/search"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// inquiry is a request that needs the full search, or an explanation.
type inquiry struct {
	request
	limit    int64
	expanded int // by all its searches for a plan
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
	result, p := q.solve()
	switch {
	case !result.Found() && result.Proven():
		return nil, q.diagnose(p)
	case !result.Found():
		return q.settle(ctx, nil)
	}
	best, finished := q.newPlan(result), result.Proven()
	if q.weights.coarse(best.Objective) {
		best, finished = q.refine(result)
	}
	if !finished {
		return q.settle(ctx, best)
	}
	return best, nil
}

// solve searches under the present weights. The plan, if it finds one, holds
// only real actions, and none more often than it may.
func (q *inquiry) solve() (search.Result, *problem) {
	for {
		p := q.newProblem(q.single, q.soft)
		result := search.Solve(q.limited(p.task, q.opts.Budget), q.meter, q.limit, q.tuning)
		q.expanded += result.Expanded
		result.Expanded = q.expanded
		result.Plan = slices.DeleteFunc(result.Plan, func(a int32) bool { return int(a) >= len(q.actions) })

		repeats := q.repeated(result.Plan)
		if len(repeats) == 0 {
			return result, p
		}
		q.single = append(q.single, repeats...)
		slices.Sort(q.single)
		if !result.Proven() { // the effort has gone into a plan that is of no use
			q.limit = max(q.limit, q.meter.Spent+q.limit/8)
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
