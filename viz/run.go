package viz

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
)

// Run draws what a run did, in the order in which it began each thing: its plans, its steps with their retries, and
// its undos. The journal may be that of a run which has not ended.
func Run(entries []event.Entry) *Diagram {
	story, d := tell(entries), &Diagram{tall: true}
	for _, group := range story.groups() {
		last := group[len(group)-1]
		n := node{label: last.Action, detail: last.verdict(), look: last.look()}
		switch {
		case last.Kind == journal.Plan:
			n.label, n.detail, n.form = last.verdict(), last.detail, milestoneForm
		case len(group) > 1:
			n.detail += fmt.Sprintf(" (%d attempts)", len(group))
		}
		if last.Settled == journal.Happened {
			n.look = succeeded()
		}
		d.follow(n)
		if last.Kind != journal.Plan && last.detail != "" {
			d.text = append(d.text, "      "+caption(strings.Join(strings.Fields(last.detail), " ")))
		}
	}
	d.follow(node{label: string(story.status), detail: story.ending(), form: milestoneForm, look: story.look()})
	return d
}

// follow adds a node after the last one.
func (d *Diagram) follow(n node) {
	if at := d.add(n); at > 0 {
		d.link(at-1, at, "")
	}
	line := n.label
	if n.form == actionForm {
		line = "  " + line
	}
	if n.detail != "" {
		line += ": " + n.detail
	}
	d.text = append(d.text, line)
}

// groups puts each attempt or undo together with its retries, and drops the waits.
func (s story) groups() [][]span {
	type subject struct {
		kind   journal.Kind
		action string
	}
	var groups [][]span
	open := map[subject]int{}
	for _, next := range s.spans {
		of := subject{next.Kind, next.Action}
		at, retry := open[of]
		switch {
		case next.Kind == journal.Wait:
			continue
		case next.Kind == journal.Plan:
			clear(open)
			groups = append(groups, []span{next})
			continue
		case !retry:
			at, groups = len(groups), append(groups, nil)
		}
		groups[at], open[of] = append(groups[at], next), at
		if next.Outcome == event.OutcomeSucceeded || next.Settled == journal.Happened {
			delete(open, of)
		}
	}
	return groups
}
