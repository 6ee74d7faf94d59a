package viz_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/viz"
)

// eventful is a run of ten seconds with a retry, a replan, an undo and an unknown outcome. One action is called name.
func eventful(name string) (journal []event.Entry) {
	start := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	at := func(second int, events ...event.Event) {
		for _, e := range events {
			journal = append(journal, event.Entry{Run: "r", Seq: len(journal) + 1, Time: start.Add(time.Duration(second) * time.Second), Event: e})
		}
	}
	at(0, event.Created{Name: name}, event.Started{}, event.Planned{Cause: event.CauseStart, Steps: make([]event.PlanStep, 2), Cost: 2},
		event.AttemptStarted{Action: name, ID: 1})
	at(1, event.AttemptFinished{ID: 1, Outcome: event.OutcomeFailed, Error: name + " is busy"},
		event.Waiting{Action: name, Until: start.Add(3 * time.Second)})
	at(3, event.AttemptStarted{Action: name, ID: 2})
	at(4, event.AttemptFinished{ID: 2, Outcome: event.OutcomeSucceeded}, event.AttemptStarted{Action: "ship", ID: 3})
	at(5, event.AttemptFinished{ID: 3, Outcome: event.OutcomeFailed, Error: "no\nroom"},
		event.Planned{Cause: event.CauseFailure, Steps: make([]event.PlanStep, 1), Cost: 5}, event.AttemptStarted{Action: "post", ID: 4})
	at(9, event.AttemptFinished{ID: 4, Outcome: event.OutcomeUnknown}, event.Reconciled{ID: 4, Happened: true},
		event.UndoStarted{Action: name, ID: 2})
	at(10, event.UndoFinished{ID: 2}, event.Finished{Status: event.GoalAchieved})
	return journal
}

func TestARunJoinsAStepWithItsRetries(t *testing.T) {
	assert.Equal(t, `plan: 2 steps, cost 2
  pack: succeeded (2 attempts)
  ship: failed
      no room
replan: 1 step, cost 5
  post: unknown, it had happened
  pack: undone
goal_achieved
`, viz.Run(eventful("pack")).Text())
}

func TestATimelineIsDrawnToScale(t *testing.T) {
	assert.Equal(t, `pack: goal_achieved, 4 attempts, 1 replan, 10s
plans │▸                   ▸                   │
pack  │✗✗✗✗········████                    ↶↶↶↶│ failed → succeeded → undone
ship  │                ✗✗✗✗                    │ failed
post  │                    ????????????????    │ unknown, it had happened
▸ plan  █ succeeded  ✗ failed  ? unknown  · wait  ↶ undo  ░ running
`, viz.NewTimeline(eventful("pack")).Text())

	svg := viz.NewTimeline(eventful("pack")).SVG()
	assert.Regexp(t, `width="224.0"[^>]*><title>post: unknown, it had happened, 4s<`, svg, "four tenths of the plot")
}

func TestAnyPartOfAJournalCanBeDrawn(t *testing.T) {
	journal := eventful("pack")
	for to := range len(journal) + 1 {
		for from := range to + 1 {
			part := journal[from:to]
			assert.NotEmpty(t, viz.Run(part).DOT())
			assert.NotEmpty(t, viz.NewTimeline(part).Text())
			assert.NotRegexp(t, `NaN|Inf|width="-`, viz.NewTimeline(part).SVG())
		}
	}
	assert.Contains(t, viz.Run(journal[:4]).Text(), "pack: running")
}

func TestMoreAttemptsThanColumnsStayOnTheirTrack(t *testing.T) {
	var journal []event.Entry
	for id := range 100 {
		journal = append(journal, event.Entry{Event: event.AttemptStarted{Action: "a", ID: id}},
			event.Entry{Event: event.AttemptFinished{ID: id, Outcome: event.OutcomeFailed}})
	}
	assert.Contains(t, viz.NewTimeline(journal).Text(), "│"+strings.Repeat("✗", 40)+"│ failed ×100\n")
}
