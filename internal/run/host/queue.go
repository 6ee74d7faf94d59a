package host

import (
	"container/list"
	"time"
)

// An entry is a run that is due. updated is the time of its latest change as a scan found it, and otherwise zero.
type entry struct {
	id      string
	updated time.Time
	// sent says that it is there for an event that this scheduler was given, and so is carried on even if it is not adopted.
	sent bool
}

// queue holds the runs that wait for a worker. Those that have begun go before those that have not, and each kind in
// order of arrival. The zero value is empty.
type queue struct {
	begun, pending list.List // of entries
	places         map[string]*list.Element
}

// add puts a run at the end of its line, unless it is in the queue.
func (q *queue) add(e entry, begun bool) {
	if q.places == nil {
		q.places = map[string]*list.Element{}
	}
	switch {
	case q.places[e.id] != nil:
	case begun:
		q.places[e.id] = q.begun.PushBack(e)
	default:
		q.places[e.id] = q.pending.PushBack(e)
	}
}

func (q *queue) has(id string) bool { return q.places[id] != nil }

// addFirst makes a run that is not in the queue the next.
func (q *queue) addFirst(e entry) {
	q.add(e, true)
	q.begun.MoveToFront(q.places[e.id])
}

// remove takes a run out, and reports whether it was in the queue.
func (q *queue) remove(id string) bool {
	place := q.places[id]
	if place == nil {
		return false
	}
	q.begun.Remove(place) // a list passes over an element of another
	q.pending.Remove(place)
	delete(q.places, id)
	return true
}

// first returns the run that is next, if there is one.
func (q *queue) first() (entry, bool) {
	for _, line := range [...]*list.List{&q.begun, &q.pending} {
		if line.Len() > 0 {
			return line.Front().Value.(entry), true
		}
	}
	return entry{}, false
}
