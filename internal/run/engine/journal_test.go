package engine_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

func journalOf(events ...event.Event) (journal []event.Entry) {
	for i, e := range events {
		journal = append(journal, event.Entry{Run: "r", Seq: i + 1, Time: epoch, Event: e})
	}
	return journal
}

func fold(t *testing.T, events ...event.Event) *engine.Run {
	run, err := engine.Fold(journalOf(append([]event.Event{event.Created{Goal: want("paid").Stages()}}, events...)...))
	require.NoError(t, err)
	return run
}

var planToPay = event.Planned{Steps: []event.PlanStep{{Action: "pay"}}}

func TestADamagedJournalIsRefused(t *testing.T) {
	whole := journalOf(event.Created{}, event.Started{}, event.Completed{Action: "pay"})
	for want, journal := range map[string][]event.Entry{
		"entry 1 is missing":                           journalOf(event.Started{}),
		"entry 2 is missing":                           {whole[0], whole[2]},
		"entry 3 does not follow from those before it": whole,
	} {
		_, err := engine.Fold(journal)
		assert.EqualError(t, err, `the journal of run "r" is damaged: `+want)
	}
}

// A stored run that is resumed by a later release must send the keys that it sent before.
func TestTheRecipeOfAnIdempotencyKeyNeverChanges(t *testing.T) {
	rules := engine.New([]goap.ActionSpec{act("pay: -> paid")}, engine.Config{})
	out := rules.Step(fold(t, planToPay), epoch.Add(time.Hour), engine.Proceed{})

	began, generation, idLength := "\x0d\xe0\xb6\xb3\xa7\x64\x00\x00", "\x00\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x00\x00\x00\x00\x01"
	sum := sha256.Sum256([]byte(began + generation + idLength + "r" + "pay"))
	assert.Equal(t, hex.EncodeToString(sum[:16]), out.Commands[0].(engine.Execute).Key)
}

func TestASuccessAndItsUndoEachChangeTheKeyAndLeaveNothingStanding(t *testing.T) {
	for _, unsafe := range []bool{true, false} {
		run := fold(t, planToPay, event.AttemptStarted{Action: "pay", ID: 1, Undoable: true, Unsafe: unsafe},
			event.Completed{Action: "pay", ID: 1}, event.UndoFinished{Action: "pay", ID: 1})
		assert.Equal(t, &engine.Record{Generation: 2}, run.Actions["pay"])
	}
}

func TestAStoredWaitGoesByTheMonotonicClockOfTheProcessThatResumesIt(t *testing.T) {
	until := time.Now().Add(time.Hour).Round(0)
	run := fold(t, event.GaveUp{Action: "pay", NotBefore: until}, planToPay)
	wake := engine.New([]goap.ActionSpec{act("pay: -> paid")}, engine.Config{}).Step(run, time.Now(), engine.Proceed{}).Wake
	assert.True(t, wake.Equal(until))
	assert.Contains(t, wake.String(), " m=")
}

func TestAStoredErrorComesBackWithItsClasses(t *testing.T) {
	assert.Equal(t, qos.Failure{Permanent: true}, qos.Classify(engine.Revive(nil, "declined", qos.Failure{Permanent: true})))
	assert.NoError(t, engine.Revive(nil, "", qos.Failure{}))
}

func TestAPauseOfTheFirstReleaseGetsItsCauseFromItsWords(t *testing.T) {
	for reason, want := range map[string]struct {
		cause event.PauseCause
		due   time.Time
	}{
		"the server stopped; it goes on when the server is back": {event.PausedByShutdown, epoch},
		"interrupted: context canceled":                          {event.PausedByInterrupt, epoch},
		"stopped after a step, as asked":                         {cause: event.PausedAfterStep},
		"a sensor keeps failing: broken":                         {cause: event.PausedBySensor},
		"paused on request":                                      {cause: event.PausedByRequest},
	} {
		run := fold(t, event.Suspended{Status: event.Paused, Reason: reason})
		assert.Equal(t, want.cause, run.PauseCause, reason)
		assert.Equal(t, want.due, run.Due(), reason)
	}
	assert.Empty(t, fold(t, event.Suspended{Status: event.AwaitingApproval, Action: "pay"}).PauseCause)
	assert.Equal(t, event.PausedBySensor, fold(t, event.Suspended{Status: event.Paused, Cause: event.PausedBySensor}).PauseCause)
}

func TestARunOfAnotherProgramCanBeStoppedButNotCarriedOn(t *testing.T) {
	rules, run := engine.New([]goap.ActionSpec{act("post: -> sent")}, engine.Config{}), fold(t, planToPay)
	for _, in := range []engine.Input{engine.Proceed{}, engine.Answer{}} {
		assert.EqualError(t, rules.Owns(run, in), `run "r" cannot go on here: none of its actions, such as "pay", is defined`)
	}
	assert.NoError(t, rules.Owns(run, engine.Cancel{}))
}

// Secrets are looked for among these values, so that an undo's error cannot show one that the state has since lost.
func TestValuesIncludeThoseThatOnlyAnUndoWillSee(t *testing.T) {
	pay := event.AttemptStarted{Action: "pay", ID: 1, Undoable: true}
	run := fold(t, planToPay, event.Sensed{Changes: goap.State{"token": "old"}}, pay,
		event.Rejected{Action: "pay", ID: 1, Changes: goap.State{"card": "rejected"}},
		event.Sensed{Changes: goap.State{"token": "brief"}}, event.Sensed{Changes: goap.State{"token": "new"}})
	assert.ElementsMatch(t, []any{"old", "rejected", "new"}, run.Values())
}
