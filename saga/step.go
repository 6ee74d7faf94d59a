package saga

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// Call is a call that is about to be made.
type Call struct {
	// Agent says who makes it, where several share the log.
	Agent  string         `json:"agent,omitempty"`
	Action string         `json:"action"`
	Params map[string]any `json:"params,omitempty"`
	// DependsOn lists the ids of steps that this one builds on. The log adds each step whose result gave one of the
	// Params its value.
	DependsOn []int `json:"depends_on,omitempty"`
	// Irreversible says that an action with no undo leaves something behind, so that the steps that it depends on
	// must stay too. Otherwise such an action is taken for a look-up.
	Irreversible bool `json:"irreversible,omitempty"`
}

// Step is a call in the log. Its Params and Result are as JSON gives them back, with numbers as [json.Number], so
// that they read the same after a restart. They are shared, and must not be changed.
type Step struct {
	// ID numbers the log's steps from 1.
	ID int `json:"id"`
	Call
	// Key is unique to the step. Give it to the other side as an idempotency key.
	Key    string `json:"key"`
	Status Status `json:"status"`
	Result any    `json:"result,omitempty"`
	// Error is why the call, or its undo, failed.
	Error string    `json:"error,omitempty"`
	Time  time.Time `json:"time"`
}

// UnmarshalJSON reads a step without rounding its numbers.
func (s *Step) UnmarshalJSON(data []byte) error {
	type plain Step
	return decode(data, (*plain)(s))
}

// Status is where a step stands.
type Status string

// The statuses of a step.
const (
	Pending    Status = "pending"     // recorded, and neither completed nor failed
	Completed  Status = "completed"   // it happened
	Failed     Status = "failed"      // it did not happen
	InDoubt    Status = "in_doubt"    // it may have happened; Complete or Fail settles it
	Undoing    Status = "undoing"     // its undo has begun
	Undone     Status = "undone"      // it happened, and was undone
	UndoFailed Status = "undo_failed" // it is still in place; the next rollback tries again
	Committed  Status = "committed"   // it stays for good
)

// open reports whether it is not known whether the step happened.
func (s Status) open() bool { return s == Pending || s == InDoubt }

// undoable reports whether the step is in place, and may yet be undone.
func (s Status) undoable() bool { return s == Completed || s == Undoing || s == UndoFailed }

func (s Step) clone() Step {
	s.DependsOn = slices.Clone(s.DependsOn)
	return s
}

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// copyViaJSON returns a deep copy of value, as JSON gives it back.
func copyViaJSON[T any](value T) (copied T, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = decode(data, &copied)
	}
	return copied, err
}
