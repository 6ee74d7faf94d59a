// Package event defines what happens in a run.
//
// A run's journal is a list of [Entry] values, each holding one event. Listeners receive the entries as they are
// made, a store keeps them, and results, pictures and traces are all derived from them. Switch on the event's type:
//
//	switch e := entry.Event.(type) {
//	case event.AttemptFinished:
//	case event.Planned:
//	}
//
// Later releases may add events and fields. Maps and slices in an event are shared, and must not be changed.
package event
