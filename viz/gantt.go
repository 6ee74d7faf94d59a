package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/printable"
)

// A Gantt is the schedule of a plan as a chart, with its critical path marked. It has a row for each step. Where that
// would be more than 40 rows, the steps of one group or template share as few as they can.
type Gantt struct {
	bars     []ganttBar
	rows     []ganttRow
	makespan time.Duration
}

type ganttBar struct {
	goap.Slot
	// kind names the bars that may share a row.
	kind     string
	critical bool
}

type ganttRow struct {
	name string
	bars []ganttBar
}

// NewGantt lays out the schedules of plans one after another, as the stages of a sequence.
// It returns nil if none of them has a schedule.
func NewGantt(plans ...*goap.Plan) *Gantt {
	g := &Gantt{}
	for _, plan := range plans {
		if len(plan.Schedule) != len(plan.Steps) {
			continue
		}
		first, offset := len(g.bars), g.makespan
		for i, slot := range plan.Schedule {
			slot.Start, slot.End = offset+slot.Start, offset+slot.End
			g.bars, g.makespan = append(g.bars, ganttBar{Slot: slot, kind: cmp.Or(slot.Group, plan.Steps[i].Template, "steps")}), max(g.makespan, slot.End)
		}
		for _, step := range plan.CriticalPath() {
			g.bars[first+step].critical = true
		}
	}
	if len(g.bars) == 0 {
		return nil
	}
	g.rows = g.lanes(func(b ganttBar) string { return b.Action }, false)
	for _, overlapping := range []bool{false, true} {
		if len(g.rows) > mostRows {
			g.rows = g.lanes(func(b ganttBar) string { return b.kind }, overlapping)
		}
	}
	return g
}

// lanes gives each name as many rows as it has bars at once, or else one.
func (g *Gantt) lanes(name func(ganttBar) string, overlapping bool) []ganttRow {
	var names []string
	lanes := map[string][]ganttRow{}
	for _, b := range g.bars {
		own := lanes[name(b)]
		if own == nil {
			names = append(names, name(b))
		}
		at := slices.IndexFunc(own, func(r ganttRow) bool { return overlapping || r.bars[len(r.bars)-1].End <= b.Start })
		if at < 0 {
			at, own = len(own), append(own, ganttRow{name: name(b)})
		}
		own[at].bars, lanes[name(b)] = append(own[at].bars, b), own
	}
	var rows []ganttRow
	for _, name := range names {
		rows = append(rows, lanes[name]...)
	}
	return rows
}

func (g *Gantt) title() string {
	return fmt.Sprintf("%s in %s", printable.Count(len(g.bars), "step"), phrase.Span(g.makespan))
}

func (r ganttRow) label() string { return printable.Cut(printable.Line(r.name), 28) }

func (r ganttRow) summary() string {
	if len(r.bars) > 1 {
		return printable.Count(len(r.bars), "step")
	}
	return r.bars[0].times()
}

// criticalLast returns the bars in the order to draw them in, so that none hides the critical path.
func (r ganttRow) criticalLast() []ganttBar {
	critical := func(b ganttBar) bool { return b.critical }
	return slices.Concat(slices.DeleteFunc(slices.Clone(r.bars), critical), slices.DeleteFunc(slices.Clone(r.bars), func(b ganttBar) bool { return !critical(b) }))
}

func (b ganttBar) times() string { return phrase.Span(b.Start) + " to " + phrase.Span(b.End) }

func (g *Gantt) widths() (labels, summaries int) {
	for _, r := range g.rows {
		labels, summaries = max(labels, printable.Width(r.label())), max(summaries, printable.Width(r.summary()))
	}
	return labels, summaries
}

// Text returns the chart as lines for a terminal.
func (g *Gantt) Text() string {
	const cells = 40
	cell := func(at time.Duration) int { return int(float64(at)/float64(max(g.makespan, 1))*cells + 0.5) }
	width, _ := g.widths()
	lines := []string{"schedule: " + g.title()}
	for _, r := range g.rows {
		track := []rune(strings.Repeat(" ", cells))
		for _, b := range r.criticalLast() {
			from := min(cell(b.Start), cells-1)
			for i := from; i < max(cell(b.End), from+1); i++ {
				track[i] = map[bool]rune{true: '█', false: '░'}[b.critical]
			}
		}
		lines = append(lines, printable.Pad(r.label(), width)+" │"+string(track)+"│ "+r.summary())
	}
	return strings.Join(lines, "\n") + "\n█ critical path  ░ other steps\n"
}

// SVG returns the chart as an image that needs no other file and runs no script. Each bar has its times as a tooltip.
func (g *Gantt) SVG() string {
	labels, summaries := g.widths()
	c := newCanvas(g.title(), g.makespan, len(g.rows), labels, summaries)
	for i, r := range g.rows {
		y := c.rowTexts(i, r.label(), r.summary())
		for _, b := range r.criticalLast() {
			from, l, tip := c.x(b.Start), marked(), caption(b.Action)+": "+b.times()
			if b.critical {
				l, tip = failed(), tip+", critical"
			}
			width := max(c.x(b.End)-from-1, 1) // a gap parts it from the next
			c.bar(from, y, width, l, tip)
			if name := caption(b.Action); r.name != b.Action && letter*float64(printable.Width(name)) < width-2 {
				c.text(from+width/2, y+4, "middle", "#ffffff", name)
			}
		}
	}
	return c.close([]legendItem{{failed(), "critical path"}, {marked(), "other steps"}})
}

// Mermaid returns the chart as a Mermaid Gantt diagram. That knows only dates, so the plan begins on the first of January.
func (g *Gantt) Mermaid() string {
	axis := "%H:%M"
	switch {
	case g.makespan >= 24*time.Hour:
		axis = "day %-j, %H:%M"
	case g.makespan < 10*time.Second:
		axis = "%S.%L"
	case g.makespan < 20*time.Minute:
		axis = "%M:%S"
	}
	date := func(at time.Duration) string {
		return time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC).Add(at).Format("2006-01-02T15:04:05.000")
	}
	var b strings.Builder
	fmt.Fprintf(&b, "gantt\n  title %s\n  dateFormat YYYY-MM-DDTHH:mm:ss.SSS\n  axisFormat %s\n  todayMarker off\n", g.title(), axis)
	for i, bar := range g.bars {
		var tags string
		if bar.critical {
			tags = "crit, "
		}
		if bar.Start == bar.End {
			tags += "milestone, "
		}
		// The number keeps a name from being read as a keyword.
		fmt.Fprintf(&b, "  %d. %s :%ss%d, %s, %s\n", i+1, ganttText(bar.Action), tags, i+1, date(bar.Start), date(bar.End))
	}
	return b.String()
}

// ganttText leaves out whatever Mermaid could act on, since a task's name cannot hold an entity.
func ganttText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _-./", r) {
			return r
		}
		return '_'
	}, caption(text))
}
