package goaptest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/narrate"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/text/printable"
)

// Story is one simulated run.
type Story struct {
	// Result and Journal are what the run knows.
	Result  *graph.Result
	Journal []event.Entry
	// Standing names the actions whose side effects are truly in place at the end, the oldest first.
	// Those of children follow the run's own, with names such as pay/charge. World is the state that its own add up to.
	Standing []string
	World    goap.State

	// family holds the entries of the run and of its children, in order. It is nil where there was no child.
	family []memberEntry
}

func (h *harness) story() (*Story, error) {
	story := &Story{Journal: slices.Clone(h.trial.Journal), World: h.oracle.world().state}
	for _, m := range h.trial.Family() {
		for _, e := range h.oracleOf(m).standing {
			if e.action.Name != "" {
				story.Standing = append(story.Standing, m.Name(e.action.Name))
			}
		}
	}
	if len(h.trial.Family()) > 1 {
		story.family = slices.Clone(h.entries)
	}
	var err error
	story.Result, err = graph.Replay(story.Journal)
	return story, err
}

// entries returns those of the whole family, each with its child, or with nil for the run's own.
func (s *Story) entries(yield func(*sim.Member, event.Entry) bool) {
	if s.family == nil {
		for _, entry := range s.Journal {
			if !yield(nil, entry) {
				return
			}
		}
	}
	for _, entry := range s.family {
		child := entry.member
		if child.Parent == nil {
			child = nil
		}
		if !yield(child, entry.Entry) {
			return
		}
	}
}

// actions returns those that pick finds in the entries of the run, and of the children that pass a test.
func (s *Story) actions(pick func(event.Event) string, among func(*sim.Member) bool) []string {
	var actions []string
	for child, entry := range s.entries {
		switch action := pick(entry.Event); {
		case action == "":
		case child == nil:
			actions = append(actions, action)
		case among(child):
			actions = append(actions, child.Name(action))
		}
	}
	return actions
}

func attempted(e event.Event) string {
	started, _ := e.(event.AttemptStarted)
	return started.Action
}

func undone(e event.Event) string {
	if finished, ok := e.(event.UndoFinished); ok && finished.Error == "" {
		return finished.Action
	}
	return ""
}

// A story of more than maxLines, which is one of many retries, keeps only so many at its start and its end.
const maxLines, keptLines = 60, 15

// String tells the run, one line for each thing that happened. It leaves out the middle of a long one.
func (s *Story) String() string {
	var lines []string
	say := func(mark, text string) { lines = append(lines, printable.Line(mark+" "+text)) }
	suspended := false
	for child, entry := range s.entries {
		if child != nil {
			for _, note := range narrateChild(entry) {
				say("  "+child.Name("")+" "+note.Mark, strings.TrimSuffix(note.Text, " (0s)"))
			}
			continue
		}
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

// narrateChild leaves out how the child is stopped and taken up, which is its parent's to tell.
func narrateChild(entry event.Entry) []narrate.Note {
	switch entry.Event.(type) {
	case event.AttemptStarted, event.UndoStarted, event.Started, event.Suspended, event.Parked:
		return nil
	}
	return narrate.Entry(entry, false)
}
