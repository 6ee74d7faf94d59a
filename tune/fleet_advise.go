package tune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/qos"
)

// GroupAdvice is what to do about one group of a fleet.
type GroupAdvice struct {
	Group              string
	Today, Recommended qos.GroupQos
	// Changed says that Recommended is not Today.
	Changed bool
	// Why is a sentence for people.
	Why string
}

// recommendForFleet is [Recommend] for a scenario with an arrival rate.
func recommendForFleet(ctx context.Context, base *tuner, s Scenario) (*Recommendation, error) {
	if err := checkFleet(s.ArrivalRate, base.opts.Runs); err != nil {
		return nil, err
	}
	t, seed := &fleetTuner{base, s, base.groupKnobs(s)}, rng(base.opts.Seed)
	today, err := t.simulate(ctx, t.today(), seed, repeats)
	if err != nil {
		return nil, err
	}
	search := t.newSeries(seed.split(streamID("search")))
	best, err := search.descend(ctx)
	if err != nil {
		return nil, err
	}
	tuned, err := t.simulate(ctx, best.choice, seed, repeats)
	if err != nil {
		return nil, err
	}
	r := &Recommendation{Objective: t.opts.Objective, Required: t.opts.SuccessRate, Today: summarizeFleets(today), Recommended: summarizeFleets(tuned)}
	r.judge(best.SuccessRate)

	a := fleetAdviser{fleetSeries: t.newSeries(seed), best: best.choice}
	whole, _ := outcomeOf(tuned)
	a.learn(t.today(), today)
	part := a.learn(best.choice, tuned)
	a.tuned, a.requests = subsample{&candidate{outcome: part.outcome}, whole.Point}, part.requests
	for i := range t.groups {
		advice, err := a.adviseGroup(ctx, i)
		if err != nil {
			return nil, err
		}
		r.Groups = append(r.Groups, advice)
	}
	for _, action := range s.Actions {
		if failing := t.failing(action); failing != nil {
			advice, err := a.adviseAction(ctx, action, failing)
			if err != nil {
				return nil, err
			}
			r.Advice = append(r.Advice, advice)
		}
	}
	r.TradeOff, err = a.priceOfSuccess(ctx, search.seen)
	return r, err
}

// fleetAdviser measures alternatives to the best choice, on the first of the fleets that are reported.
type fleetAdviser struct {
	*fleetSeries
	best choice
	// tuned and requests are what best comes to.
	tuned    subsample
	requests float64
}

func (a *fleetAdviser) project(r *fleetResult) Point {
	return a.tuned.project(&candidate{outcome: r.outcome})
}

func (a *fleetAdviser) adviseAction(ctx context.Context, action goap.ActionSpec, failing *faultyAction) (Advice, error) {
	v := a.newEvidence(action, failing, a.tuned.whole)
	if i := a.knobOf(action.Name); i >= 0 {
		k, picked := &a.knobs[i], a.best.actions[i]
		choices := []choice{a.best.withAction(i, k.present())}
		for j := range k.attempts {
			choices = append(choices, a.best.withAction(i, pick{j, picked.backoff}))
		}
		results, err := a.results(ctx, choices...)
		if err != nil {
			return Advice{}, err
		}
		v.Recommended, v.Changed, v.without, v.ByAttempts = k.qos(picked), picked != k.present(), a.project(results[0]), map[int]Point{}
		for j, r := range results[1:] {
			if !r.endless {
				v.ByAttempts[k.attempts[j]] = a.project(r)
			}
		}
	}
	if v.Why = v.sentence(); action.Group == "" && makesCalls(action) && isShared(failing.Profile) {
		v.Why += " Give it a group, and a breaker and a rate can be tuned too."
	}
	return v.Advice, nil
}

func (a *fleetAdviser) adviseGroup(ctx context.Context, i int) (GroupAdvice, error) {
	k := &a.groups[i]
	advice := GroupAdvice{Group: k.group, Today: k.today, Recommended: k.qos(a.best.groups[i])}
	v := evidence{profile: k.profile, Advice: Advice{Today: k.action}, with: a.tuned.whole, free: a.free}
	if advice.Changed = advice.Recommended != advice.Today; !advice.Changed {
		advice.Why = v.cause() + ": no change gains enough to be worth making."
		return advice, nil
	}
	results, err := a.results(ctx, a.best.withGroup(i, groupPick{}))
	if err != nil {
		return advice, err
	}
	v.without = a.project(results[0])
	advice.Why = fmt.Sprintf("%s: %s, which %s. A fleet then sends %.0f requests in place of %.0f.",
		v.cause(), advice.remedy(), v.effect(), a.requests, results[0].requests)
	return advice, nil
}

func (a GroupAdvice) remedy() string {
	var parts []string
	if r := a.Recommended.Rate; r != a.Today.Rate {
		parts = append(parts, fmt.Sprintf("keep to %s in %v", printable.Count(r.Calls, "call"), r.Per))
	}
	if b := a.Recommended.Breaker; b != a.Today.Breaker {
		parts = append(parts, fmt.Sprintf("open the breaker for %v after %s in a row", b.Cooldown, printable.Count(b.Failures, "failure")))
	}
	return strings.Join(parts, " and ")
}

// priceOfSuccess measures afresh the best that the search saw at each success rate.
func (a *fleetAdviser) priceOfSuccess(ctx context.Context, seen []*fleetResult) ([]Point, error) {
	var forecasts []forecast[choice]
	for _, r := range seen {
		if !r.endless {
			forecasts = append(forecasts, forecast[choice]{r.choice, a.failures(r), a.score(r.Point)})
		}
	}
	var choices []choice
	for _, f := range thin(paretoFront(forecasts), tradeOffPoints) {
		choices = append(choices, f.picks)
	}
	results, err := a.results(ctx, choices...)
	if err != nil {
		return nil, err
	}
	measured := []Point{a.tuned.whole}
	for _, r := range slices.DeleteFunc(results, func(r *fleetResult) bool { return r.endless }) {
		measured = append(measured, a.project(r))
	}
	return a.frontier(measured), nil
}
