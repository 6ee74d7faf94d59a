package goaptest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/narrate"
	"github.com/goapher/goapher/internal/text/printable"
)

// Story is one simulated run.
type Story struct {
	// Result and Journal are what the run knows.
	Result  *graph.Result
	Journal []event.Entry
	// Standing names the actions whose side effects are truly in place at the end, the oldest first.
	// World is the state that they add up to.
	Standing []string
	World    goap.State
}

func (h *harness) story() (*Story, error) {
	story := &Story{Journal: slices.Clone(h.trial.Journal), World: h.oracle.world().state}
	for _, e := range h.oracle.standing {
		if e.action.Name != "" {
			story.Standing = append(story.Standing, e.action.Name)
		}
	}
	var err error
	story.Result, err = graph.Replay(story.Journal)
	return story, err
}

// A story of more than maxLines, which is one of many retries, keeps only so many at its start and its end.
const maxLines, keptLines = 60, 15

// String tells the run, one line for each thing that happened. It leaves out the middle of a long one.
func (s *Story) String() string {
	var lines []string
	say := func(mark, text string) { lines = append(lines, printable.Line(mark+" "+text)) }
	suspended := false
	for _, entry := range s.Journal {
		switch e := entry.Event.(type) {
		case event.AttemptStarted, event.UndoStarted:
			continue
		case event.Started:
			if e.Resumed && !suspended {
				say("⚡", "the process dies, and the run is resumed")
			}
			suspended = false
			continue
		case event.Suspended:
			suspended = true
		}
		for _, note := range narrate.Entry(entry, false) {
			say(note.Mark, strings.TrimSuffix(note.Text, " (0s)"))
		}
	}
	say("■", strings.TrimSuffix(fmt.Sprintf("%s: %s", s.Result.Status, s.Result.Reason), ": "))
	if len(s.Standing) > 0 {
		say(" ", "in place: "+strings.Join(s.Standing, ", "))
	}
	if len(lines) > maxLines {
		lines = slices.Replace(lines, keptLines, len(lines)-keptLines, fmt.Sprintf("… %d more lines", len(lines)-2*keptLines))
	}
	return strings.Join(lines, "\n")
}
