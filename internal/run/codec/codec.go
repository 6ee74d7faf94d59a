// Package codec writes a journal for a store, and reads it back. A plan that ends as the plan before it did is stored
// without that end, so that a run which replans after every step takes room in proportion to its length.
package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/goapher/goapher/graph/event"
)

// minShared is the fewest steps that are worth leaving out. A short plan is stored whole, as any reader can read it.
const minShared = 8

// shortenedFormat is the format of a journal with a shortened plan.
const shortenedFormat = 2

// shortened is a Planned entry that lacks its last Shared steps. They are the last of the plan before.
type shortened struct {
	Shared int         `json:"shared"`
	Entry  event.Entry `json:"entry"`
}

// A Codec encodes or decodes the entries of one journal, in order. The zero value is at the journal's start. One that
// encodes may also begin anywhere else, at the price of one whole plan.
type Codec struct {
	plan []event.PlanStep
}

// After returns a codec that is at the end of a journal.
func After(journal []event.Entry) Codec {
	for _, entry := range slices.Backward(journal) {
		if planned, ok := entry.Event.(event.Planned); ok {
			return Codec{planned.Steps}
		}
	}
	return Codec{}
}

// AtStart reports whether the codec has seen no plan.
func (c *Codec) AtStart() bool { return c.plan == nil }

// MayShorten reports whether the way in which an entry is stored can depend on those before it.
func MayShorten(entry event.Entry) bool {
	planned, ok := entry.Event.(event.Planned)
	return ok && planned.Cause != event.CauseStart && len(planned.Steps) >= minShared
}

// Encode returns the entry as JSON, with the least format that can read that.
func (c *Codec) Encode(entry event.Entry) (data []byte, format int, err error) {
	planned, ok := entry.Event.(event.Planned)
	shared := 0
	if MayShorten(entry) {
		shared = c.share(planned.Steps)
	}
	if ok {
		c.plan = planned.Steps
	}
	if shared < minShared {
		data, err = entry.MarshalJSON()
		return data, entry.Format(), err
	}
	planned.Steps = planned.Steps[:len(planned.Steps)-shared]
	entry.Event = planned
	data, err = json.Marshal(shortened{shared, entry})
	return data, max(entry.Format(), shortenedFormat), err
}

// share counts the last steps that a plan has in common with the one before.
func (c *Codec) share(steps []event.PlanStep) (n int) {
	shift := len(steps) - len(c.plan)
	for n < min(len(steps), len(c.plan)) && steps[len(steps)-1-n].Equal(moved(c.plan[len(c.plan)-1-n], shift)) {
		n++
	}
	return n
}

// moved returns a step as it is in a plan that has shift more steps before it.
func moved(step event.PlanStep, shift int) event.PlanStep {
	earlier := step.After
	step.After = nil
	for _, i := range earlier {
		if i+shift >= 0 {
			step.After = append(step.After, i+shift)
		}
	}
	return step
}

// Decode returns the entry that was encoded.
func (c *Codec) Decode(data []byte) (event.Entry, error) {
	stored, err := parse(data)
	if err != nil {
		return event.Entry{}, err
	}
	planned, ok := stored.Entry.Event.(event.Planned)
	switch {
	case stored.Shared < 0, stored.Shared > len(c.plan), stored.Shared > 0 && !ok:
		return event.Entry{}, errors.New("it shares steps with a plan that does not have them")
	case stored.Shared > 0:
		planned.Steps = c.complete(planned, stored.Shared)
		stored.Entry.Event = planned
	}
	if ok {
		c.plan = planned.Steps
	}
	return stored.Entry, nil
}

// DecodeAlone returns an entry without those before it. A plan lacks the steps that it shares with the one before.
func DecodeAlone(data []byte) (event.Entry, error) {
	stored, err := parse(data)
	return stored.Entry, err
}

func parse(data []byte) (stored shortened, err error) {
	if bytes.HasPrefix(data, []byte(`{"shared":`)) {
		err = json.Unmarshal(data, &stored)
	} else {
		err = stored.Entry.UnmarshalJSON(data) // json.Unmarshal would first scan it twice more
	}
	if err == nil && stored.Entry.Event == nil {
		err = errors.New("it holds no event")
	}
	return stored, err
}

func (c *Codec) complete(planned event.Planned, shared int) []event.PlanStep {
	steps, end := planned.Steps, c.plan[len(c.plan)-shared:]
	if len(steps) == 0 && !slices.ContainsFunc(end, func(step event.PlanStep) bool { return step.After != nil }) {
		return end
	}
	shift := len(steps) + shared - len(c.plan)
	for _, step := range end {
		steps = append(steps, moved(step, shift))
	}
	return steps
}
