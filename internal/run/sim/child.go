package sim

import (
	"maps"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

// minPark is the shortest wait for which a child is parked. Through a shorter one it keeps its parent's place, as in a real run.
const minPark = time.Second

// delegation is the command that a child is carrying out.
type delegation struct {
	engine.Delegate
	child *perform.Child
	// before and refused are for [perform.Child.Answer].
	before  goap.Resources
	refused error
}

// delegate sets a child to work. It takes its first input in its turn.
func (d *driver) delegate(c engine.Delegate) {
	parent, child := d.member, d.member.simulator.performer.Child(c.Action)
	m := d.children[c.Child]
	if m == nil || m.Run.Seq == 0 { // a crash may have lost its first write
		var err error
		if m, err = d.makeChild(c, child); err != nil {
			d.answers = append(d.answers, turn{at: d.now, to: parent, input: perform.Unmade(c, err)})
			return
		}
	}
	m.Run.Allow(c.Allowance(m.Run))
	in, refused := c.Input(child.Rules, m.Run, d.now)
	m.delegation = &delegation{c, child, maps.Clone(m.Run.Spend), refused}
	if in == nil {
		d.report(m)
	} else {
		d.answers = append(d.answers, turn{at: d.now, to: m, input: in})
	}
}

func (d *driver) makeChild(c engine.Delegate, child *perform.Child) (*Member, error) {
	parent, step := d.member, d.member.action(c.Call)
	if opened := d.open(step, c.Call).opened; opened.Err != nil && !opened.Rejected {
		return nil, opened.Err
	}
	created, err := child.Created(d.ctx, c)
	if err != nil {
		return nil, err
	}
	m := d.children[c.Child]
	if m == nil {
		m = &Member{Parent: parent, Step: step, Key: c.Key, Prefixes: parent.prefixesBelow(step), setting: parent.below(step, child)}
		put(&d.children, c.Child, m)
		d.family = append(d.family, m)
	}
	created.Seed ^= d.Seed
	m.Run, m.first = engine.NewRun(c.Child, d.now, created)
	return m, nil
}

// below returns the setting of a step's children.
func (s *setting) below(step *engine.Action, child *perform.Child) *setting {
	name := declaredName(step)
	if s.children[name] == nil {
		simulator := &Simulator{Rules: child.Rules, performer: child.Performer, advised: true}
		put(&s.children, name, &setting{simulator: simulator, standIns: standInsBelow(s.standIns, name)})
	}
	return s.children[name]
}

// yield ends a child's turn, but for parking it.
func (d *driver) yield() engine.Input {
	switch m := d.member; {
	case m.delegation == nil: // the process has died
	case m.Run.Status != event.Running || !m.Run.ParkedUntil.IsZero():
		d.report(m)
	case !m.delegation.Undo && m.Run.CanPark() && (m.wake.Sub(d.now) >= minPark || m.Run.AwaitsEvent()):
		return engine.Park{}
	}
	return nil
}

// report tells a child's parent how it stands.
func (t *Trial) report(m *Member) {
	c := m.delegation
	answer := c.child.Answer(c.Delegate, m.Parent.Rules(), m.Run, c.before, c.refused)
	m.delegation, m.wake, t.present = nil, time.Time{}, m.Parent
	if undo, ok := answer.(engine.CompensateAnswer); ok && undo.Fault == nil && t.Outside != nil {
		t.Outside.Undone(m.Step, c.Call)
	}
	t.answers = append(t.answers, turn{at: t.now, to: m.Parent, input: answer})
}

// interrupt pauses the children that are at work, as a real driver does when their parent is paused or cancelled.
func (t *Trial) interrupt() {
	spared := map[*Member]bool{}
	for _, m := range t.family[1:] {
		if spared[m] = m.delegation == nil || m.delegation.Outlasts() || spared[m.Parent]; !spared[m] {
			t.answers = append(t.answers, turn{at: t.now, to: m, input: engine.PauseFor(event.PausedByRequest)})
		}
	}
}

// withoutSensors returns the actions with neither sensors nor guards in their sub-goals, since those may look at the
// real world. Done holds the sub-goals that have been dealt with.
func withoutSensors(actions []goap.ActionSpec, done map[*perform.Subgoal]*perform.Subgoal) []goap.ActionSpec {
	actions = slices.Clone(actions)
	for i := range actions {
		original, ok := actions[i].Subgoal.(*perform.Subgoal)
		if !ok {
			continue
		}
		if done[original] == nil {
			blind := *original
			blind.Settings.Sensors, blind.Settings.Guards, blind.Specs = nil, nil, withoutSensors(blind.Specs, done)
			done[original] = &blind
		}
		actions[i].Subgoal = done[original]
	}
	return actions
}
