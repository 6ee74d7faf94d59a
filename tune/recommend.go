package tune

import (
	"context"
	"slices"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// Recommendation is the best settings that were found, beside today's. Its figures come from runs that the search
// never saw, so they are not flattered by it.
type Recommendation struct {
	Objective Objective
	// Required is the success rate that was asked for, and Met says that Recommended reaches it, or that it did in the
	// search and misses it here by no more than chance. Where no settings are found that do, Recommended comes closest.
	Required float64
	Met      bool

	Today, Recommended *Summary
	// Advice has an entry for each action that can fail, in the order of the actions. A template has one for all its
	// instances, since they share its QoS.
	Advice []Advice
	// TradeOff holds the least of the objective that was found for each of several success rates, the lowest first.
	TradeOff []Point
}

// Advice is what to do about one action.
type Advice struct {
	Action             string
	Today, Recommended qos.ActionQos
	// Changed says that Recommended is not Today.
	Changed bool
	// Why is a sentence for people.
	Why string
	// ByAttempts holds what each MaxAttempts comes to, with all else as recommended.
	// It is nil for an action whose QoS leaves nothing to choose.
	ByAttempts map[int]Point
}

// Recommend searches MaxAttempts and BackoffInitial, for each action that can fail, for the least of an objective at a
// required success rate. It raises a BackoffMax that would be below BackoffInitial, and changes nothing else.
//
// It cannot know whether an action is safe to repeat, so an idempotent action stays idempotent, an unsafe one that may
// be retried keeps at least two attempts, and one with no QoS or with qos.FireOnce is left alone. A change that gains
// less than 0.3% is not recommended. The search is local: it does not prove that no settings are better.
func Recommend(ctx context.Context, s Scenario, opts Options) (*Recommendation, error) {
	t, err := newTuner(s, opts)
	if err != nil {
		return nil, err
	}
	found, err := t.search(ctx, rng(opts.Seed).split(streamID("search")))
	if err != nil {
		return nil, err
	}
	today, err := t.measure(ctx, t.everywhere((*knob).present), rng(opts.Seed), t.opts.Runs)
	if err != nil {
		return nil, err
	}
	tuned, err := t.vary(ctx, today, found.best.picks)
	if err != nil {
		return nil, err
	}

	r := &Recommendation{
		Objective: t.opts.Objective, Required: t.opts.SuccessRate, Today: summarize(today.samples), Recommended: summarize(tuned.samples),
	}
	r.Met = r.Recommended.SuccessRate.Value >= r.Required || found.best.SuccessRate >= r.Required && r.Recommended.SuccessRate.High >= r.Required
	if r.Advice, err = t.advise(ctx, s.Actions, today, newSubsample(tuned)); err != nil {
		return nil, err
	}
	if r.TradeOff, err = t.tradeOff(ctx, found.seen, newSubsample(tuned)); err != nil {
		return nil, err
	}
	return r, nil
}

func newTuner(s Scenario, opts Options) (t *tuner, err error) {
	t = &tuner{}
	if t.opts, err = opts.complete(); err != nil {
		return nil, err
	}
	if t.sampler, err = newSampler(s); err != nil {
		return nil, err
	}
	t.free = !slices.ContainsFunc(s.Actions, hasCost) && !slices.ContainsFunc(t.names.Groundings(), func(g *goap.Grounding) bool {
		return slices.ContainsFunc(g.Actions, func(in goap.Instance) bool { return hasCost(in.ActionSpec) })
	})
	for _, action := range s.Actions {
		if t.failing(action) != nil && leastAttempts(action.Qos) > 0 {
			t.knobs = append(t.knobs, newKnob(action, t.faulty[action.Name], t.opts))
		}
	}
	return t, nil
}

func hasCost(a goap.ActionSpec) bool { return a.Cost > 0 || a.CostFunc != nil || a.CostKey != "" }

// failing returns the faults by which an action, or else one of its instances, can fail. It is nil where there are none.
func (t *tuner) failing(action goap.ActionSpec) *faultyAction {
	timeout := action.Qos.Timeout
	return t.faulty[action.Name].find(func(p fault.Profile) bool {
		return p.ErrorRate() > 0 || p.Outages.MeanDown > 0 || p.RateLimit.Calls > 0 || timeout > 0 && p.LatencyAt(1) > timeout
	})
}
