package host

import (
	"cmp"
	"container/list"
	"time"
)

// An entry is a run that is due. updated is the time of its latest change as a scan found it, and otherwise zero.
type entry struct {
	id      string
	updated time.Time
	// sent says that it is there for an event that this scheduler was given, and so is carried on even if it is not adopted.
	sent bool
	// suspended says that a scan of a shared store found it due although it was suspended, as for a signal that stands.
	suspended bool
	// scan is the number of the latest scan that listed it, or that had begun when it was added.
	scan int
}

// queue holds the runs that wait for a worker. Those that have begun go before those that have not, and each kind in
// order of arrival. The zero value is empty.
type queue struct {
	begun, pending line
	places         map[string]*list.Element
}

// A line is a list of entries. It is served from cursor or, where that is nil, from its front.
type line struct {
	list.List
	cursor *list.Element
}

func (l *line) head() *list.Element { return cmp.Or(l.cursor, l.Front()) }

// remove passes over an element of another line.
func (l *line) remove(place *list.Element) {
	if l.cursor == place {
		l.cursor = place.Next()
	}
	l.Remove(place)
}

// add puts a run at the end of its line, unless it is in the queue.
func (q *queue) add(e entry, begun bool) {
	if q.places == nil {
		q.places = map[string]*list.Element{}
	}
	switch place := q.places[e.id]; {
	case place != nil:
		queued := place.Value.(*entry)
		queued.scan, queued.suspended = e.scan, queued.suspended || e.suspended
	case begun:
		q.places[e.id] = q.begun.PushBack(&e)
	default:
		q.places[e.id] = q.pending.PushBack(&e)
	}
}

func (q *queue) has(id string) bool { return q.places[id] != nil }

// addFirst makes a run that is not in the queue the next.
func (q *queue) addFirst(e entry) {
	q.add(e, true)
	q.begun.MoveToFront(q.places[e.id])
	q.begun.cursor = nil
}

// remove takes a run out, and reports whether it was in the queue.
func (q *queue) remove(id string) bool {
	place := q.places[id]
	if place == nil {
		return false
	}
	q.begun.remove(place)
	q.pending.remove(place)
	delete(q.places, id)
	return true
}

// serving returns the line that is next, which is empty only if both are.
func (q *queue) serving() *line {
	if q.begun.Len() > 0 {
		return &q.begun
	}
	return &q.pending
}

// first returns the run that is next, if there is one.
func (q *queue) first() (entry, bool) {
	if head := q.serving().head(); head != nil {
		return *head.Value.(*entry), true
	}
	return entry{}, false
}

// skip puts the next n runs off until the end of their line is reached, or until refresh.
func (q *queue) skip(n int) {
	l := q.serving()
	for range min(n, l.Len()) {
		l.cursor = l.head().Next()
	}
}

// refresh takes out the runs that were in the queue before a scan and that it did not list, and goes back to the front.
func (q *queue) refresh(scan int) {
	for id, place := range q.places {
		if e := place.Value.(*entry); e.scan < scan && !e.sent {
			q.remove(id)
		}
	}
	q.begun.cursor, q.pending.cursor = nil, nil
}
