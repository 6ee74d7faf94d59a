package temporalrun

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// A child has a workflow only while it is at work: one for each command of its parent, all under the child's id. Between
// them its parent keeps its journal. So a child that waits holds nothing open, and can be undone however long ago the
// server has deleted its history.

// A family holds the children of a run that are not at work, by their ids. Histories hold it.
type family map[string]*lineage

// A lineage is a child with its descendants.
type lineage struct {
	Journal  []event.Entry `json:"journal"`
	Children family        `json:"children,omitempty"`
}

// neededBy leaves out the children to which their parent will send no more commands.
func (f family) neededBy(parent *engine.Run) family {
	needed := family{}
	keep := func(id string) {
		if child := f[id]; child != nil {
			needed[id] = child
		}
	}
	for _, t := range parent.Tasks {
		keep(t.Latest.Child)
	}
	for _, undo := range parent.Undos {
		if !undo.Undone {
			keep(undo.Child)
		}
	}
	return needed
}

// take adds the child of a report, unless that was too large to be handed back.
func (f family) take(r report) error {
	if r.Packed == nil {
		return nil
	}
	f[r.Child] = &lineage{}
	return unpack(r.Packed, f[r.Child])
}

// since returns the entries from a time on, of the child and its descendants, as listeners get them.
func (l *lineage) since(from time.Time) (entries []event.Entry) {
	var parent *event.Parent
	for _, entry := range l.Journal {
		if created, ok := entry.Event.(event.Created); ok {
			parent = created.Parent
		}
		if !entry.Time.Before(from) {
			entry.Parent = parent
			entries = append(entries, entry)
		}
	}
	for _, child := range l.Children {
		entries = append(entries, child.since(from)...)
	}
	if len(l.Children) > 0 {
		slices.SortStableFunc(entries, func(a, b event.Entry) int { return a.Time.Compare(b.Time) })
	}
	return entries
}
