package goaptest_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// cards pays by card, in a group with the given settings, or else by a dearer wallet.
func cards(settings qos.GroupQos) goaptest.Scenario {
	retry := qos.ActionQos{MaxAttempts: 4, Idempotent: true, BackoffInitial: time.Millisecond}
	return goaptest.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"paid": true}},
		Actions: []goap.ActionSpec{
			{Name: "card", Group: "cards", Cost: 1, Effects: goap.Effects{"paid": true}, Qos: retry},
			{Name: "wallet", Cost: 5, Effects: goap.Effects{"paid": true}},
		},
		Config: graph.Config{Groups: map[string]qos.GroupQos{"cards": settings}},
	}
}

func cardsAlone(settings qos.GroupQos) goaptest.Scenario {
	s := cards(settings)
	s.Actions = s.Actions[:1]
	return s
}

func breaker() qos.GroupQos {
	return qos.GroupQos{Breaker: qos.Breaker{Failures: 2, Cooldown: time.Minute}}
}

func cardReplies(replies ...goaptest.Reply) goaptest.Script {
	return goaptest.Script{Actions: goaptest.Replies{"card": replies}}
}

func TestABreakerThatOpensSendsTheRunRound(t *testing.T) {
	run := goaptest.Run(t, cards(breaker()), cardReplies(goaptest.Fail().Always()))
	run.Attempts("card", "card", "wallet")
	run.Replans(0)
}

func TestARunCanBeginWithABreakerOpen(t *testing.T) {
	open := goaptest.Script{OpenBreakers: []string{"cards"}}
	goaptest.Run(t, cards(breaker()), open).Attempts("wallet")
	goaptest.Run(t, cardsAlone(breaker()), open).Took(time.Minute)

	var r recorder
	goaptest.Run(&r, cards(breaker()), goaptest.Script{OpenBreakers: []string{"card"}})
	assert.Contains(t, r.String(), `there is no group "card" (did you mean "cards"?)`)
}

func TestFailedProbesSpendNoAttempts(t *testing.T) {
	run := goaptest.Run(t, cardsAlone(breaker()), cardReplies(goaptest.Fail().Times(10)))
	run.Status(graph.GoalAchieved)
	run.Replans(0)
	run.Took(time.Millisecond + 9*time.Minute)
}

func TestAttemptsAndUndosKeepToTheRate(t *testing.T) {
	s := cardsAlone(qos.GroupQos{Rate: qos.Rate{Calls: 1, Per: time.Hour}})
	goaptest.Run(t, s, cardReplies(goaptest.Fail().Times(2))).Took(2 * time.Hour)

	s.Goal = goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}}
	s.Actions[0].Compensate = neverCalled
	s.Actions = append(s.Actions, goap.ActionSpec{Name: "ship", Preconditions: goap.Conditions{"paid": true}, Effects: goap.Effects{"shipped": true}})
	run := goaptest.Run(t, s, goaptest.Script{Actions: goaptest.Replies{"ship": {goaptest.FailPermanently()}}})
	run.Compensated("card")
	run.Took(time.Hour)
	assert.Contains(t, run.Story.String(), "undo put off")
	goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: 2, Crashes: 1})
}

func TestAReconcileWhoseTurnIsFarOffIsPutOff(t *testing.T) {
	s := cardsAlone(qos.GroupQos{Rate: qos.Rate{Calls: 1, Per: time.Hour}})
	s.Actions[0].Qos = qos.AtMostOnce
	s.Actions[0].Reconcile = func(context.Context, goap.State) (goap.State, bool, error) { panic("called") }
	run := goaptest.Run(t, s, cardReplies(goaptest.TimeOut()))
	assert.Contains(t, run.Story.String(), "reconcile put off")
	run.Status(graph.GoalAchieved)
	goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: 2, Crashes: 1})
}

func TestALongCallKeepsItsPlace(t *testing.T) {
	s := cardsAlone(qos.GroupQos{Concurrency: 1})
	s.Goal, s.Config.Parallel = goals.GoalSpec{Conditions: goap.Conditions{"paid": true, "tipped": true}}, 2
	s.Actions = append(s.Actions, goap.ActionSpec{Name: "tip", Group: "cards", Effects: goap.Effects{"tipped": true}})
	slow := []goaptest.Reply{goaptest.Succeed().After(time.Hour)}
	journal := goaptest.Run(t, s, goaptest.Script{Actions: goaptest.Replies{"card": slow, "tip": slow}}).Story.Journal
	assert.InDelta(t, 2*3600+2.5, journal[len(journal)-1].Time.Sub(journal[0].Time).Seconds(), 2.5, "the second asks every 5 s")
}

func TestAnEndlessWaitAtABreakerIsReported(t *testing.T) {
	var byHand, broken recorder
	goaptest.Run(&byHand, cardsAlone(qos.GroupQos{Concurrency: 1}), goaptest.Script{OpenBreakers: []string{"cards"}})
	assert.Contains(t, byHand.String(), "card still waits for the breaker of cards")
	goaptest.Survives(&broken, cardsAlone(breaker()), 1)
	assert.Contains(t, broken.String(), "the goal is not reached when card is broken: the run does not end")
}

func TestADeadlineEndsTheWaitHoweverFarOffItIs(t *testing.T) {
	s := cardsAlone(qos.GroupQos{Concurrency: 1})
	s.Config.Policy = policy.MaxWallClock(10 * 24 * time.Hour)
	goaptest.Run(t, s, goaptest.Script{OpenBreakers: []string{"cards"}}).Status(graph.Terminated)
}

func TestEachExploredRunHasItsGroupsToItself(t *testing.T) {
	settings := breaker()
	settings.Concurrency, settings.Rate = 1, qos.Rate{Calls: 1, Per: time.Second}
	for _, s := range []goaptest.Scenario{cards(settings), cardsAlone(settings)} {
		goaptest.Explore(t, s, goaptest.ExploreOptions{Faults: 3, Crashes: 1, Invariants: []goaptest.Invariant{{Check: func(story *goaptest.Story) error {
			assert.NotContains(t, story.String()[:30], "wallet")
			return nil
		}}}})
	}
}
