package event

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Event is one of this package's event types.
type Event interface {
	// Kind is the event's name in JSON, such as "attempt_started".
	Kind() string
}

// Entry is an event at its place in a run's journal.
type Entry struct {
	// Run is the run's id.
	Run string
	// Seq numbers the run's entries from 1, without gaps.
	Seq   int
	Time  time.Time
	Event Event
}

type entryJSON[T any] struct {
	Run  string    `json:"run"`
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	Kind string    `json:"kind"`
	Data T         `json:"data"`
}

// MarshalJSON writes an object with the keys run, seq, time, kind and data.
func (e Entry) MarshalJSON() ([]byte, error) {
	if e.Event == nil {
		return nil, fmt.Errorf("entry %d of run %q has no event", e.Seq, e.Run)
	}
	return json.Marshal(entryJSON[Event]{e.Run, e.Seq, e.Time.UTC(), e.Event.Kind(), e.Event})
}

// UnmarshalJSON reads what MarshalJSON wrote. It refuses a kind of event that it does not know.
func (e *Entry) UnmarshalJSON(data []byte) error {
	var raw entryJSON[json.RawMessage]
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	if raw.Kind == "" {
		return errors.New(`there is no "kind" of event`)
	}
	decode, ok := decoders[raw.Kind]
	if !ok {
		return fmt.Errorf("unknown kind of event %q: a newer version of goapher may have written it", raw.Kind)
	}
	event, err := decode(raw.Data)
	if err != nil {
		return fmt.Errorf("%s event: %w", raw.Kind, err)
	}
	*e = Entry{raw.Run, raw.Seq, raw.Time, event}
	return nil
}

type decoder func([]byte) (Event, error)

var decoders = byKind(
	kind[Created], kind[Started], kind[GoalReached], kind[Ending], kind[Suspended], kind[Finished],
	kind[Planned], kind[Deviated], kind[BlacklistCleared], kind[Sensed], kind[Vetoed], kind[Approved], kind[Denied],
	kind[AttemptStarted], kind[AttemptFinished], kind[Waiting], kind[Completed], kind[Rejected], kind[PartlyApplied],
	kind[GaveUp], kind[Reconciled], kind[Doubted], kind[Resolved],
	kind[UndoPlanned], kind[UndoStarted], kind[UndoFinished], kind[Dismissed],
)

func kind[T Event]() (string, decoder) {
	var zero T
	return zero.Kind(), func(data []byte) (Event, error) {
		var event T
		err := json.Unmarshal(data, &event)
		return event, err
	}
}

func byKind(kinds ...func() (string, decoder)) map[string]decoder {
	table := make(map[string]decoder, len(kinds))
	for _, kind := range kinds {
		name, decode := kind()
		table[name] = decode
	}
	return table
}
