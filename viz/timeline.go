package viz

import (
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/text/printable"
)

// A Timeline is a run laid out in time, with a row for each action. Where that would be more than 40 rows, the instances
// of a template share one.
type Timeline struct {
	story
	rows  []row
	plans []span
}

type row struct {
	action string
	spans  []span
	// folded says that the spans are those of several instances, and may overlap. The most urgent then come last.
	folded bool
}

const mostRows = 40

// NewTimeline lays out a run's journal, which is as for [Run].
func NewTimeline(entries []event.Entry) *Timeline {
	t := &Timeline{story: tell(entries)}
	t.plans = slices.DeleteFunc(slices.Clone(t.spans), func(s span) bool { return s.Kind != journal.Plan })
	if t.rows = t.rowsBy(func(s span) string { return s.Action }); len(t.rows) > mostRows {
		t.rows = t.rowsBy(func(s span) string { return s.Declared() })
	}
	return t
}

func (t *Timeline) rowsBy(name func(span) string) []row {
	var rows []row
	places := map[string]int{}
	for _, s := range t.nested() {
		if s.Kind == journal.Plan {
			continue
		}
		at, ok := places[name(s)]
		if !ok {
			at, rows = len(rows), append(rows, row{action: name(s), folded: name(s) != s.Action})
			places[name(s)] = at
		}
		rows[at].spans = append(rows[at].spans, s)
	}
	for _, r := range rows {
		if r.folded {
			slices.SortStableFunc(r.spans, func(a, b span) int { return a.look().urgency() - b.look().urgency() })
		}
	}
	return rows
}

// place returns where a time falls, from 0 to 1.
func (t *Timeline) place(at time.Duration) float64 {
	return float64(at) / float64(max(t.length, 1))
}

// summary says how the attempts and undos of a row went, with repeats counted: "failed ×2, succeeded".
func (r row) summary() string {
	const columns = 44
	if r.folded {
		return printable.Cut(tally(r.spans), columns)
	}
	var verdicts []string
	var times []int
	for _, s := range r.spans {
		switch last := len(verdicts) - 1; {
		case s.Kind == journal.Wait:
		case last >= 0 && verdicts[last] == s.verdict():
			times[last]++
		default:
			verdicts, times = append(verdicts, s.verdict()), append(times, 1)
		}
	}
	for i, n := range times {
		if n > 1 {
			verdicts[i] += " ×" + printable.Amount(float64(n))
		}
	}
	return printable.Cut(printable.Line(strings.Join(verdicts, " → ")), columns)
}

func (r row) label() string { return printable.Cut(printable.Line(r.action), 28) }

// Text returns the timeline as lines for a terminal.
func (t *Timeline) Text() string {
	const plans = "plans"
	width := len(plans)
	for _, r := range t.rows {
		width = max(width, printable.Width(r.label()))
	}
	lines := []string{caption(t.name) + ": " + printable.Line(t.headline()), printable.Pad(plans, width) + " " + t.track(row{spans: t.plans})}
	for _, r := range t.rows {
		lines = append(lines, printable.Pad(r.label(), width)+" "+t.track(r)+" "+r.summary())
	}
	lines = append(lines, "▸ plan  █ succeeded  ✗ failed  ? unknown  · wait  ↶ undo  ░ running")
	return strings.Join(lines, "\n") + "\n"
}

// track draws a row on a line. Unless it is folded, each span gets a cell of its own while there is room, however short it was.
func (t *Timeline) track(r row) string {
	const cells = 40
	line, free := []rune(strings.Repeat(" ", cells)), 0
	for i, s := range r.spans {
		room := max(cells-(len(r.spans)-1-i), 1) // for this span and those before it
		if r.folded {
			free, room = 0, cells
		}
		from := max(int(t.place(s.start)*cells), free)
		to := max(int(t.place(s.end)*cells), from+1)
		from, free = min(from, room-1), min(to, room)
		for cell := from; cell < free; cell++ {
			line[cell] = s.glyph()
		}
	}
	return "│" + string(line) + "│"
}

func (s span) glyph() rune {
	if s.Kind == journal.Plan {
		return '▸'
	}
	return map[look]rune{succeeded(): '█', failed(): '✗', doubtful(): '?', neutral(): '·', undone(): '↶', marked(): '░'}[s.look()]
}
