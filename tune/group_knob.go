package tune

import (
	"cmp"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// A groupKnob is a group whose settings may be changed, with the values to try. Today's come first.
type groupKnob struct {
	group string
	today qos.GroupQos
	// action and profile are those of its first action that can fail.
	action    qos.ActionQos
	profile   fault.Profile
	rates     []qos.Rate
	failures  []int
	cooldowns []time.Duration
}

// groupKnobs returns one for each group with an action that can fail. Settings that a sub-goal gives are left to it.
func (t *tuner) groupKnobs(s Scenario) []groupKnob {
	children, _ := perform.AllGroups(s.Actions, nil) // the sampler has checked them
	var knobs []groupKnob
	for _, action := range s.Actions {
		_, theirs := children[action.Group]
		known := slices.ContainsFunc(knobs, func(k groupKnob) bool { return k.group == action.Group })
		if failing := t.failing(action); failing != nil && action.Group != "" && makesCalls(action) && !theirs && !known {
			knobs = append(knobs, newGroupKnob(action, s.Config.Groups[action.Group], failing.Profile))
		}
	}
	return knobs
}

func makesCalls(a goap.ActionSpec) bool { return a.Subgoal == nil && a.Await.Event == "" }

func newGroupKnob(action goap.ActionSpec, today qos.GroupQos, p fault.Profile) groupKnob {
	k := groupKnob{
		group: action.Group, today: today, action: action.Qos, profile: p, rates: []qos.Rate{today.Rate},
		failures:  startingWith(today.Breaker.Failures, 3, 5, 10, 20),
		cooldowns: startingWith(cmp.Or(today.Breaker.Cooldown, 5*time.Second), time.Second, 2*time.Second, 5*time.Second, 15*time.Second, time.Minute),
	}
	// A rate that is lower than the provider's has a reason that the faults do not show.
	limit, own := qos.Rate(p.Provider.RateLimit), today.Rate
	if limit.Calls > 0 && (own.Calls == 0 || float64(own.Calls)*limit.Per.Seconds() > float64(limit.Calls)*own.Per.Seconds()) {
		k.rates = append(k.rates, limit)
	}
	return k
}

func startingWith[T comparable](first T, others ...T) []T {
	return append([]T{first}, slices.DeleteFunc(others, func(v T) bool { return v == first })...)
}

// A groupPick indexes a knob's rates, failures and cooldowns. The zero value changes nothing.
type groupPick struct{ rate, failures, cooldown int }

func (k *groupKnob) qos(p groupPick) qos.GroupQos {
	q := k.today
	if q.Rate = k.rates[p.rate]; k.failures[p.failures] > 0 {
		q.Breaker = qos.Breaker{Failures: k.failures[p.failures], Cooldown: k.cooldowns[p.cooldown]}
	}
	return q
}
