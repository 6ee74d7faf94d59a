package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/text/suggest"
)

// The limits on events.
const (
	MaxEventBytes = 256 << 10 // of the values, as JSON
	MaxEventName  = 1000      // bytes of a name or an id
	MaxKeptEvents = 1000      // that a run has received and not used
)

// The reasons, besides the run's status, for which an event is refused.
var (
	ErrUnknownEvent  = errors.New("no action awaits that event")
	ErrEventTooLarge = errors.New("the event is too large")
	ErrTooManyEvents = errors.New("the run has too many unused events")
)

// Deliver gives a run events that have been acknowledged, and then another input, if there is one. Without that, a run
// that nobody drives is set going only if it has a use for them now.
type Deliver struct {
	Events []event.Received
	Then   Input
}

func (in Deliver) feed(s *step) {
	s.receive(in.Events, false)
	if in.Then != nil {
		in.Then.feed(s)
	}
}

func (s *step) receive(events []event.Received, idle bool) {
	for _, e := range events {
		if !s.EventIDs[e.ID] {
			e.At, e.Idle = earlier(e.At, s.now), idle
			s.emit(e)
		}
	}
}

// Rouses reports whether events set going a run that nobody drives. They never end a pause that a person must end, nor a doubt.
func (r *Run) Rouses(events []event.Received, now time.Time) bool {
	switch due := r.Due(); {
	case r.Status == event.Pending:
		return false
	case !due.IsZero() && !due.After(now):
		return true
	case r.Status != event.Running && r.Status != event.WaitingForEvent && r.Status != event.AwaitingApproval:
		return false
	}
	return slices.ContainsFunc(events, func(e event.Received) bool { return !r.EventIDs[e.ID] && r.awaits(e) })
}

// awaits reports whether a wait is open that an event would meet, and that no kept event does.
func (r *Run) awaits(e event.Received) bool {
	return slices.ContainsFunc(r.Waits(), func(w event.Wait) bool { return meets(e, w) && r.eventFor(w) == nil })
}

// meets reports whether an event is the one that a wait is for, and came in time.
func meets(e event.Received, w event.Wait) bool {
	if w.Event == "" || !w.Until.IsZero() && !e.At.Before(w.Until) {
		return false
	}
	// A child's wait has the steps that lead to it before both its names. The sender may leave out the first few.
	steps, left := strings.CutSuffix(w.Event, e.Name)
	return left && (steps == "" || strings.HasSuffix(steps, "/") && strings.HasPrefix(w.Action, steps))
}

// eventFor returns the earliest kept event that meets a wait, or nil.
func (r *Run) eventFor(w event.Wait) *event.Received {
	if i := slices.IndexFunc(r.Events, func(e event.Received) bool { return meets(e, w) && !r.claimed(e, w) }); i >= 0 {
		return &r.Events[i]
	}
	return nil
}

// claimed reports whether an event that has only the end of a wait's name has the whole name of another that it meets.
func (r *Run) claimed(e event.Received, w event.Wait) bool {
	return e.Name != w.Event && slices.ContainsFunc(r.Waits(), func(other event.Wait) bool { return other.Event == e.Name && meets(e, other) })
}

// CheckEvent returns why the run must not be sent an event, or nil. Waiting counts those that are on their way to it.
// An event that the run has had is never refused, so that its sender can stop repeating it.
func (r *Rules) CheckEvent(run *Run, e event.Received, waiting int) error {
	if run.EventIDs[e.ID] {
		return nil
	}
	if err := run.Allows(Proceed{}); err != nil {
		return err
	}
	if err := CheckEventSize(e); err != nil {
		return err
	}
	switch {
	case !r.events.has(e.Name):
		return fmt.Errorf("%w: %w", ErrUnknownEvent, suggest.Unknown("event", e.Name, slices.Sorted(maps.Keys(r.events.patterns))))
	case len(run.Events)+waiting >= MaxKeptEvents && !run.awaits(e):
		return fmt.Errorf("%w: run %q keeps %d, which is the limit", ErrTooManyEvents, run.ID, MaxKeptEvents)
	}
	return nil
}

// CheckEventSize is the part of [Rules.CheckEvent] that a sender can do without the rules.
func CheckEventSize(e event.Received) error {
	values, err := json.Marshal(e.Values)
	switch {
	case err != nil:
		return fmt.Errorf("the values of the event cannot be stored: %w", err)
	case len(values) > MaxEventBytes:
		return fmt.Errorf("%w: its values are %d bytes of JSON, and the limit is %d", ErrEventTooLarge, len(values), MaxEventBytes)
	case max(len(e.Name), len(e.ID)) > MaxEventName:
		return fmt.Errorf("%w: its name and its id may each have %d bytes", ErrEventTooLarge, MaxEventName)
	}
	return nil
}

// TakesEvents reports whether any action awaits one, those of children included.
func (r *Rules) TakesEvents() bool { return len(r.events.patterns) > 0 }

// eventNames holds the names under which a set of actions can be sent events.
type eventNames struct {
	// patterns has each name, with a wildcard for each item, and what it matches for each action that awaits it.
	patterns map[string][]*regexp.Regexp
}

// add takes the pattern for the steps that lead to the actions, of which a sender may leave out the first few, or all.
func (n *eventNames) add(actions []goap.ActionSpec, steps string) {
	quote := func(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "")) }
	for i := range actions {
		a := &actions[i]
		if a.Subgoal != nil {
			n.add(a.Subgoal.Actions(), "("+steps+quote(a.Name)+strings.Repeat("/.+", len(a.ForEach))+"/)?")
		}
		if a.Await.Event == "" {
			continue
		}
		const item = "\x00"
		items := goap.Items{}
		for _, v := range a.ForEach {
			items[v.Name] = goap.Item{Key: v.List + "." + item}
		}
		name := items.Key(a.Await.Event)
		pattern := regexp.MustCompile(`(?s)^` + steps + strings.ReplaceAll(quote(name), item, ".+") + `$`)
		name = strings.ReplaceAll(name, item, keypath.Every)
		put(&n.patterns, name, append(n.patterns[name], pattern))
	}
}

func (n *eventNames) has(name string) bool {
	for _, patterns := range n.patterns {
		if slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(name) }) {
			return true
		}
	}
	return false
}
