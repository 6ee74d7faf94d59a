package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/engine"
)

// A Trial is the setting of one simulated run. It may be used for one run of a simulator after another, which saves
// allocations and planning.
type Trial struct {
	World World
	// Seed places the jitter.
	Seed uint64
	// Record keeps the run's entries in Journal, until the next run.
	Record  bool
	Journal []event.Entry

	// Write, if set, is asked about each write to the journal after the run's creation. It needs Record.
	Write func() Fate
	// Attend, if set, is the person who is asked about a suspended run. Returning nil leaves the run suspended.
	Attend func(*engine.Run) engine.Input
	// Planned, if set, is shown each plan that the planner finds.
	Planned func(*goap.Plan)

	answers []answer
	plans   plans
}

// Fate is what becomes of a write to the journal. After a crash, the run is resumed from the journal at once.
type Fate uint8

// The fates of a write.
const (
	Stored      Fate = iota
	CrashBefore      // the entries are lost
	CrashAfter       // the entries are stored, and their commands are never carried out
)

// answer is on its way to the run.
type answer struct {
	at    time.Time
	input engine.Input
}

// maxInputs is far more than any run needs that the rules let end.
const maxInputs = 10_000_000

// ErrEndless means that a run neither ends nor is suspended.
var ErrEndless = errors.New("the run does not end")

// Run simulates one run until it has ended or stays suspended. The end of ctx only cuts planning short, and
// spoils the trial.
func (s *Simulator) Run(ctx context.Context, t *Trial) (*engine.Run, error) {
	now, created := Epoch(), s.created
	created.Seed = t.Seed
	run, first := engine.NewRun("simulated", now, created)
	t.Journal, t.answers = t.Journal[:0], t.answers[:0]
	t.store([]event.Entry{first})

	var in engine.Input = engine.Proceed{}
	for range maxInputs {
		out := s.Rules.Step(run, now, in)
		if t.store(out.Entries) != Stored {
			var err error
			if run, err = t.recover(); err != nil {
				return nil, err
			}
			out = engine.Output{Wake: now}
		}
		for _, command := range out.Commands {
			input, took := s.perform(ctx, t, run, now, command)
			t.answers = append(t.answers, answer{now.Add(took), input})
		}

		switch {
		case run.Status.Final(), run.Status.Suspended() && t.Attend == nil:
			return run, nil
		case run.Status.Suspended():
			if in = t.Attend(run); in == nil {
				return run, nil
			}
			if err := s.Rules.Accepts(run, in); err != nil {
				return run, err
			}
		case len(t.answers) == 0 && out.Wake.IsZero():
			return run, ErrEndless
		default:
			now, in = t.next(out.Wake)
		}
	}
	return run, ErrEndless
}

func (t *Trial) store(entries []event.Entry) Fate {
	if !t.Record || len(entries) == 0 {
		return Stored
	}
	fate := Stored
	if t.Write != nil && len(t.Journal) > 0 {
		fate = t.Write()
	}
	if fate != CrashBefore {
		t.Journal = append(t.Journal, entries...)
	}
	return fate
}

// recover is what a new process does: it knows the journal, and nothing else.
func (t *Trial) recover() (*engine.Run, error) {
	t.answers = t.answers[:0]
	return engine.Fold(t.Journal)
}

// next returns the earliest input, and its time. Of answers that come at once, the first to be asked for is first.
func (t *Trial) next(wake time.Time) (time.Time, engine.Input) {
	first := -1
	for i, a := range t.answers {
		if first < 0 || a.at.Before(t.answers[first].at) {
			first = i
		}
	}
	if first < 0 || !wake.IsZero() && wake.Before(t.answers[first].at) {
		return wake, engine.Proceed{}
	}
	a := t.answers[first]
	t.answers = slices.Delete(t.answers, first, first+1)
	return a.at, a.input
}
