package temporalrun

import (
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"github.com/goapher/goapher/graph"
)

// A refusal is the error of a request, in a form that reaches the client.
type refusal struct {
	Message string `json:"message"`
	// Each of these stands for the error of package graph with that name.
	WrongStatus   bool `json:"wrong_status,omitempty"`
	UnknownEvent  bool `json:"unknown_event,omitempty"`
	EventTooLarge bool `json:"event_too_large,omitempty"`
	TooManyEvents bool `json:"too_many_events,omitempty"`
	// Busy says that an answer came while an event or a poll had woken the run, which may yet ask its question again.
	Busy bool `json:"busy,omitempty"`
}

const refusalType = "refused"

// refusalOf returns nil for no error.
func refusalOf(err error) *refusal {
	if err == nil {
		return nil
	}
	r := &refusal{Message: err.Error()}
	for sentinel, is := range r.sentinels() {
		*is = errors.Is(err, sentinel)
	}
	return r
}

func (r *refusal) sentinels() map[error]*bool {
	return map[error]*bool{
		graph.ErrWrongStatus: &r.WrongStatus, graph.ErrUnknownEvent: &r.UnknownEvent,
		graph.ErrEventTooLarge: &r.EventTooLarge, graph.ErrTooManyEvents: &r.TooManyEvents,
	}
}

// refusedError is a refusal as the client's caller gets it.
type refusedError refusal

func (e refusedError) Error() string { return e.Message }

func (e refusedError) Unwrap() error {
	for sentinel, is := range (*refusal)(&e).sentinels() {
		if *is {
			return sentinel
		}
	}
	return nil
}

func (r *refusal) toTemporal() error {
	if r == nil {
		return nil
	}
	return temporal.NewNonRetryableApplicationError(r.Message, refusalType, nil, r)
}

// fromTemporal returns the refusal in the error of an update or, if it holds none, that error.
func fromTemporal(id string, err error) error {
	if err == nil {
		return nil
	}
	var r refusal
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.Type() == refusalType && failed.Details(&r) == nil {
		return refusedError(r)
	}
	return fmt.Errorf("run %q: %w", id, err)
}
