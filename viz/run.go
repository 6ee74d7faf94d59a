package viz

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/graph/event"
)

// Run draws what a run did, in the order in which it began each thing: its plans, its steps with their retries, and
// its undos. The journal may be that of a run which has not ended.
func Run(journal []event.Entry) *Diagram {
	story, d := tell(journal), &Diagram{tall: true}
	for _, group := range story.groups() {
		last := group[len(group)-1]
		n := node{label: last.action, detail: last.verdict(), look: last.look()}
		switch {
		case last.kind == planSpan:
			n.label, n.detail, n.form = last.verdict(), last.detail, milestoneForm
		case len(group) > 1:
			n.detail += fmt.Sprintf(" (%d attempts)", len(group))
		}
		if last.settled == happened {
			n.look = succeeded()
		}
		d.follow(n)
		if last.kind != planSpan && last.detail != "" {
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
		kind   spanKind
		action string
	}
	var groups [][]span
	open := map[subject]int{}
	for _, next := range s.spans {
		of := subject{next.kind, next.action}
		at, retry := open[of]
		switch {
		case next.kind == waitSpan:
			continue
		case next.kind == planSpan:
			clear(open)
			groups = append(groups, []span{next})
			continue
		case !retry:
			at, groups = len(groups), append(groups, nil)
		}
		groups[at], open[of] = append(groups[at], next), at
		if next.outcome == event.OutcomeSucceeded || next.settled == happened {
			delete(open, of)
		}
	}
	return groups
}
