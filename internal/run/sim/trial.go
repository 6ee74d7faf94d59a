package sim

import (
	"context"
	"errors"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
)

// A Trial is the setting of one simulated run. It may be used for one run of a simulator after another, which saves
// allocations and planning.
type Trial struct {
	World World
	// StandIns holds, by key, what actions produce: a value, or a goap.Outcome to choose from. See [Trial.Output].
	StandIns goap.State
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

	run     *engine.Run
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
	created := s.created
	created.Seed = t.Seed
	run, first := engine.NewRun("simulated", Epoch(), created)
	t.run, t.Journal, t.answers = run, t.Journal[:0], t.answers[:0]
	t.store([]event.Entry{first})
	return run, host.Drive(s.Rules, run, &driver{Simulator: s, Trial: t, ctx: ctx, now: Epoch()}, engine.Proceed{})
}

// Present returns the run that is being made, or was made last.
func (t *Trial) Present() *engine.Run { return t.run }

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
