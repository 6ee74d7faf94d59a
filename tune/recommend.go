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
	// Groups has, for a fleet, an entry for each group with an action that can fail.
	Groups []GroupAdvice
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
// be retried keeps at least two attempts, and one with no QoS or with qos.FireOnce is left alone. So are waits
// and sub-goals. A change that gains
// less than 0.3% is not recommended. The search is local: it does not prove that no settings are better.
//
// For a fleet it also searches each group's Breaker, and tries its provider's rate limit as its Rate. It never takes
// a breaker away, nor raises a rate.
func Recommend(ctx context.Context, s Scenario, opts Options) (*Recommendation, error) {
	t, err := newTuner(s, opts)
	if err != nil {
		return nil, err
	}
	if s.ArrivalRate != 0 {
		return recommendForFleet(ctx, t, s)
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
	r.judge(found.best.SuccessRate)
	if r.Advice, err = t.advise(ctx, s.Actions, today, newSubsample(tuned)); err != nil {
		return nil, err
	}
	if r.TradeOff, err = t.tradeOff(ctx, found.seen, newSubsample(tuned)); err != nil {
		return nil, err
	}
	return r, nil
}

// judge sets Met, given the success rate that the recommended settings had in the search.
func (r *Recommendation) judge(searched float64) {
	measured := r.Recommended.SuccessRate
	r.Met = measured.Value >= r.Required || searched >= r.Required && measured.High >= r.Required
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
		if t.failing(action) != nil && !waits(action) && action.Subgoal == nil && leastAttempts(action.Qos) > 0 {
			t.knobs = append(t.knobs, newKnob(action, t.faulty[action.Name], t.opts))
		}
	}
	return t, nil
}

func hasCost(a goap.ActionSpec) bool {
	return a.Cost > 0 || a.CostFunc != nil || a.CostKey != "" || a.Subgoal != nil && slices.ContainsFunc(a.Subgoal.Actions(), hasCost)
}

// waits reports whether an action is banned when its time is up, so that its retries are nothing to choose.
func waits(a goap.ActionSpec) bool { return a.Await.Event != "" || a.Until.For > 0 }

// failing returns the faults by which an action, or else one of its instances, can fail. It is nil where there are none.
func (t *tuner) failing(action goap.ActionSpec) *faultyAction {
	return t.failingAs(action.Name, action)
}

// failingAs is [tuner.failing] for an action that the model knows by the given name. A sub-goal has its first failing action's.
func (t *tuner) failingAs(name string, action goap.ActionSpec) *faultyAction {
	if action.Subgoal != nil {
		for _, inner := range action.Subgoal.Actions() {
			if failing := t.failingAs(name+"/"+inner.Name, inner); failing != nil {
				return failing
			}
		}
	}
	if action.Subgoal != nil || action.Sleep > 0 {
		return nil
	}
	timeout := action.Qos.Timeout + action.Await.Timeout
	return t.faulty[name].find(func(p fault.Profile) bool {
		return p.ErrorRate() > 0 || isShared(p) || p.RateLimit.Calls > 0 || timeout > 0 && p.LatencyAt(1) > timeout
	})
}
