package viz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
)

// Run draws what a run did, in the order in which it began each thing: its plans, its steps with their retries, and
// its undos. Instances of a template that run together share one node, with counts of how they fared.
//
// The journal may be that of a run which has not ended. After its first entry, those of its sub-goals may come anywhere:
// each child is then drawn beside its step.
func Run(entries []event.Entry) *Diagram { return tell(entries).diagram() }

func (s story) diagram() *Diagram {
	d := &Diagram{tall: true}
	for _, instances := range foldInstances(s.groups()) {
		if len(instances) > 1 {
			d.addInstances(instances)
		} else {
			d.addGroup(instances[0])
		}
	}
	d.follow(node{label: string(s.status), detail: s.ending(), form: milestoneForm, look: s.look()})
	return d
}

// nest adds the diagram of a child beside the latest node, and below it in the text.
func (d *Diagram) nest(child *Diagram) {
	base := len(d.nodes)
	d.nodes, d.edges = append(d.nodes, child.nodes...), append(d.edges, edge{from: d.last, to: base, label: "sub-goal", dashed: true})
	for _, e := range child.edges {
		e.from, e.to = base+e.from, base+e.to
		d.edges = append(d.edges, e)
	}
	for _, line := range child.text {
		d.text = append(d.text, "    │ "+line)
	}
}

func (d *Diagram) addGroup(group []span) {
	last := group[len(group)-1]
	n := node{label: last.Action, detail: last.verdict(), look: last.finalLook()}
	switch {
	case last.Kind == journal.Plan:
		n.label, n.detail, n.form = last.verdict(), last.detail, milestoneForm
	case len(group) > 1:
		n.detail += fmt.Sprintf(" (%d attempts)", len(group))
	}
	if last.Branched != nil {
		d.follow(node{label: last.Branched.String(), form: factForm, look: marked()})
	}
	d.follow(n)
	if last.Kind != journal.Plan && last.detail != "" {
		d.quote(last.detail)
	}
	if last.child != nil {
		d.nest(last.child.diagram())
	}
}

// addInstances adds one node for several groups. The text names the first few that went wrong.
func (d *Diagram) addInstances(groups [][]span) {
	const named = 5
	lasts, retries := make([]span, len(groups)), 0
	for i, group := range groups {
		lasts[i], retries = group[len(group)-1], retries+len(group)-1
	}
	n := node{label: fmt.Sprintf("%s ×%d", lasts[0].Template, len(groups)), detail: tally(lasts)}
	n.look = slices.MaxFunc(lasts, func(a, b span) int { return a.finalLook().urgency() - b.finalLook().urgency() }).finalLook()
	if retries > 0 {
		n.detail += fmt.Sprintf(" (%d attempts)", len(groups)+retries)
	}
	d.follow(n)
	wrong := slices.DeleteFunc(lasts, func(s span) bool { return s.detail == "" })
	for _, s := range wrong[:min(len(wrong), named)] {
		d.quote(s.Action + ": " + s.detail)
	}
}

func (d *Diagram) quote(message string) {
	d.text = append(d.text, "      "+caption(strings.Join(strings.Fields(message), " ")))
}

// foldInstances puts together the groups of one template's attempts, or of its undos, that nothing but other
// instances comes between.
func foldInstances(groups [][]span) [][][]span {
	var folded [][][]span
	open := map[subject]int{}
	for _, group := range groups {
		of := subject{group[0].Kind, group[0].Template}
		at, known := open[of]
		if !known {
			at, folded = len(folded), append(folded, nil)
		}
		if folded[at] = append(folded[at], group); of.action != "" {
			open[of] = at
		} else {
			clear(open)
		}
	}
	return folded
}

// follow adds a node after the last one.
func (d *Diagram) follow(n node) {
	at := d.add(n)
	if at > 0 {
		d.link(d.last, at, "")
	}
	d.last = at
	line := n.label
	if n.form == actionForm {
		line = "  " + line
	}
	if n.detail != "" {
		line += ": " + n.detail
	}
	d.text = append(d.text, line)
}

type subject struct {
	kind   journal.Kind
	action string
}

// groups puts each attempt or undo together with its retries, and drops the waits.
func (s story) groups() [][]span {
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
