package journal

import (
	"slices"

	"github.com/goapher/goapher/graph/event"
)

// WithChildren returns a run's journal with those of its descendants, in which Parent is set. Each child's entries come
// between its parent's as they did in time. A child for which read returns none, as before it is made, is left out.
func WithChildren(journal []event.Entry, read func(id string) []event.Entry) []event.Entry {
	var all []event.Entry
	unread := map[int][]event.Entry{} // by attempt
	// flush adds what a child did up to an entry of its parent that answers it.
	flush := func(attempt int, at event.Entry) {
		rest := unread[attempt]
		n := slices.IndexFunc(rest, func(e event.Entry) bool { return e.Time.After(at.Time) })
		if n < 0 {
			n = len(rest)
		}
		all, unread[attempt] = append(all, rest[:n]...), rest[n:]
	}
	var attempts []int
	for _, entry := range journal {
		switch e := entry.Event.(type) {
		case event.AttemptStarted:
			if e.Child != "" {
				unread[e.ID], attempts = WithChildren(adopted(read(e.Child)), read), append(attempts, e.ID)
			}
		case event.Awaiting:
			flush(e.ID, entry)
		case event.UndoFinished:
			flush(e.ID, entry)
		}
		all = append(all, entry)
	}
	for _, attempt := range attempts {
		all = append(all, unread[attempt]...)
	}
	return all
}

// adopted returns a journal with Parent set in each entry, as a listener would have had it.
func adopted(journal []event.Entry) []event.Entry {
	if len(journal) == 0 {
		return nil
	}
	created, _ := journal[0].Event.(event.Created)
	journal = slices.Clone(journal)
	for i := range journal {
		journal[i].Parent = created.Parent
	}
	return journal
}

// ByRun splits entries by their run, and returns the id of the first.
func ByRun(entries []event.Entry) (first string, journals map[string][]event.Entry) {
	journals = map[string][]event.Entry{}
	for _, entry := range entries {
		journals[entry.Run] = append(journals[entry.Run], entry)
	}
	if len(entries) > 0 {
		first = entries[0].Run
	}
	return first, journals
}
