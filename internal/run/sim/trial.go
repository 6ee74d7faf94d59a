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
	// Outside may be nil, and then no event comes but among Arrivals.
	Outside  Outside
	Arrivals []Arrival
	// StandIns holds, by key, what actions produce: a value, or a goap.Outcome to choose from. See [Trial.Output].
	// The keys of a child follow the name of its step: pay/receipt. They must not change from one run to the next.
	StandIns goap.State
	// OpenBreakers names the groups whose breakers open as the run begins: for their cooldown or, with none, for ever.
	OpenBreakers []string
	// Recovers, if set, reports whether a group's provider answers in the end. No wait at its breaker is then given up as endless.
	Recovers func(group string) bool
	// Seed places the jitter.
	Seed uint64
	// Record keeps the run's entries in Journal, until the next run.
	Record  bool
	Journal []event.Entry

	// Write, if set, is asked about each write to a journal, the root's or a child's, after the root's creation. It needs Record.
	Write func() Fate
	// Attend, if set, is the person who is asked about a suspended run. Returning nil leaves the run suspended,
	// until an event or a timer carries it on.
	Attend func(*engine.Run) engine.Input
	// Approve, if set, answers a request for approval that Attend leaves open, after a delay that may be [Never].
	// A form is filled in with what the answer lacks.
	Approve func(*engine.Action) (engine.Answer, time.Duration)
	// Noted, if set, is shown each entry of any member that has been stored, but the first.
	Noted func(event.Entry)
	// Planned, if set, is shown each plan that the planner finds for the root.
	Planned func(*goap.Plan)

	root    Member
	setting setting
	// groups points to ownGroups, or to those of a fleet.
	groups    *groups
	ownGroups groups
	// family holds the root and the children, which children has by id.
	family   []*Member
	children map[string]*Member
	present  *Member

	now     time.Time
	answers []turn
	// arrivals are in order, and arriving says that the first is being given to the root.
	arrivals []Arrival
	arriving bool
	// inputs counts those of all members, and sent the events that Outside has sent.
	inputs, sent int
	// endless is set once the run is given up.
	endless error
	// horizon, in a fleet, is the time up to which the run may go on. due is then that of its next input, if it has one.
	horizon, due time.Time
}

// Fate is what becomes of a write to the journal. After a crash, the run is resumed from the journal at once.
type Fate uint8

// The fates of a write.
const (
	Stored      Fate = iota
	CrashBefore      // the entries are lost
	CrashAfter       // the entries are stored, and their commands are never carried out
)

// maxInputs is far more than any run needs that the rules let end.
const maxInputs = 10_000_000

// ErrEndless means that a run neither ends nor is suspended.
var ErrEndless = errors.New("the run does not end")

// Run simulates one run until it has ended or stays suspended. The end of ctx only cuts planning short, and
// spoils the trial.
func (s *Simulator) Run(ctx context.Context, t *Trial) (*engine.Run, error) {
	t.setting.simulator, t.setting.standIns, t.ownGroups.patience = s, t.StandIns, patience
	clear(t.ownGroups.states)
	t.begin(&t.setting, &t.ownGroups, Epoch())
	if err := s.openBreakers(t); err != nil {
		return t.root.Run, err
	}
	return t.root.Run, host.Drive(s.Rules, t.root.Run, &driver{t, &t.root, ctx}, engine.Proceed{})
}

func (t *Trial) begin(s *setting, g *groups, now time.Time) {
	created := s.simulator.created
	created.Seed = t.Seed
	run, first := engine.NewRun("simulated", now, created)
	t.groups, g.now, t.endless, t.horizon, t.due = g, &t.now, nil, time.Time{}, time.Time{}
	t.root = Member{Run: run, Prefixes: append(t.root.Prefixes[:0], ""), setting: s}
	t.family, t.present = append(t.family[:0], &t.root), &t.root
	clear(t.children)
	t.now, t.answers, t.arrivals, t.arriving, t.inputs, t.sent = now, t.answers[:0], t.arrivals[:0], false, 0, 0
	for _, a := range t.Arrivals {
		t.expect(a)
	}
	if t.Journal = t.Journal[:0]; t.Record {
		t.Journal = append(t.Journal, first)
	}
}

// Present returns the run of [Trial.Member].
func (t *Trial) Present() *engine.Run { return t.present.Run }

func (t *Trial) store(m *Member, entries []event.Entry) Fate {
	if !t.Record || len(entries) == 0 {
		return Stored
	}
	fate := Stored
	if t.Write != nil {
		fate = t.Write()
	}
	switch {
	case fate == CrashBefore:
	case m.Parent == nil:
		t.Journal = append(t.Journal, entries...)
	case len(m.journal) == 0:
		m.journal = append([]event.Entry{m.first}, entries...)
	default:
		m.journal = append(m.journal, entries...)
	}
	return fate
}
