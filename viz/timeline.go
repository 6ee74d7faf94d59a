package viz

import (
	"strings"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/text/printable"
)

// A Timeline is a run laid out in time, with a row for each action.
type Timeline struct {
	story
	rows  []row
	plans []span
}

type row struct {
	action string
	spans  []span
}

// NewTimeline lays out a run's journal, which may be that of a run that has not ended.
func NewTimeline(entries []event.Entry) *Timeline {
	t, rows := &Timeline{story: tell(entries)}, map[string]int{}
	for _, s := range t.spans {
		if s.Kind == journal.Plan {
			t.plans = append(t.plans, s)
			continue
		}
		at, ok := rows[s.Action]
		if !ok {
			at, t.rows = len(t.rows), append(t.rows, row{action: s.Action})
			rows[s.Action] = at
		}
		t.rows[at].spans = append(t.rows[at].spans, s)
	}
	return t
}

// place returns where a time falls, from 0 to 1.
func (t *Timeline) place(at time.Duration) float64 {
	return float64(at) / float64(max(t.length, 1))
}

// summary says how the attempts and undos of a row went, with repeats counted: "failed ×2, succeeded".
func (r row) summary() string {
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
	return printable.Cut(printable.Line(strings.Join(verdicts, " → ")), 44)
}

func (r row) label() string { return printable.Cut(printable.Line(r.action), 28) }

// Text returns the timeline as lines for a terminal.
func (t *Timeline) Text() string {
	const plans = "plans"
	width := len(plans)
	for _, r := range t.rows {
		width = max(width, printable.Width(r.label()))
	}
	lines := []string{caption(t.name) + ": " + printable.Line(t.headline()), printable.Pad(plans, width) + " " + t.track(t.plans)}
	for _, r := range t.rows {
		lines = append(lines, printable.Pad(r.label(), width)+" "+t.track(r.spans)+" "+r.summary())
	}
	lines = append(lines, "▸ plan  █ succeeded  ✗ failed  ? unknown  · wait  ↶ undo  ░ running")
	return strings.Join(lines, "\n") + "\n"
}

// track draws spans on a line. Each gets a cell of its own while there is room, however short it was.
func (t *Timeline) track(spans []span) string {
	const cells = 40
	line, free := []rune(strings.Repeat(" ", cells)), 0
	for i, s := range spans {
		from := max(int(t.place(s.start)*cells), free)
		to := max(int(t.place(s.end)*cells), from+1)
		room := max(cells-(len(spans)-1-i), 1) // for this span and those before it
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
