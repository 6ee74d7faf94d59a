package viz

import (
	"fmt"
	"html"
	"strings"
	"time"

	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/printable"
)

// Sizes in pixels.
const (
	margin     = 16
	plotTop    = 76
	plotWidth  = 560
	footer     = 64
	rowHeight  = 26
	barHeight  = 14
	leastWidth = 4 // of a bar, so that an instant can be seen
	letter     = 7.3
)

// SVG returns the timeline as an image that needs no other file and runs no script. Each bar has its error as a tooltip.
func (t *Timeline) SVG() string {
	labels, summaries := 0, 0
	for _, r := range t.rows {
		labels, summaries = max(labels, printable.Width(r.label())), max(summaries, printable.Width(r.summary()))
	}
	c := newCanvas(caption(t.name)+": "+t.headline(), t.length, len(t.rows), labels, summaries)
	c.planMarks(t.plans)
	for i, r := range t.rows {
		c.row(r, c.rowTexts(i, r.label(), r.summary()))
	}
	return c.close([]legendItem{
		{succeeded(), "succeeded"}, {failed(), "failed"}, {doubtful(), "unknown"}, {neutral(), "wait"}, {undone(), "undone"}, {marked(), "running"},
	})
}

// canvas is an image of rows over an axis of time.
type canvas struct {
	out          strings.Builder
	length       time.Duration
	left, bottom float64 // of the plot
}

// newCanvas begins an image whose rows have labels and summaries of up to so many columns.
func newCanvas(title string, length time.Duration, rows, labels, summaries int) *canvas {
	c := &canvas{length: length, left: 2*margin + letter*float64(labels), bottom: float64(plotTop + rowHeight*max(rows, 1))}
	width := max(c.left+plotWidth+3*margin+letter*float64(summaries), 2*margin+1.2*letter*float64(printable.Width(title)))
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img" `+
		`font-family="ui-monospace, Menlo, Consolas, monospace" font-size="12" fill="%s">`, width, c.bottom+footer, ink)
	c.printf(`<title>%s</title>`, xmlText(title))
	c.printf(`<rect width="100%%" height="100%%" fill="#ffffff"/>`)
	c.printf(`<text x="%d" y="28" font-size="14" font-weight="bold">%s</text>`, margin, xmlText(title))
	c.axis()
	return c
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.out, format+"\n", args...) }

func (c *canvas) x(at time.Duration) float64 {
	return c.left + plotWidth*(float64(at)/float64(max(c.length, 1)))
}

func (c *canvas) text(x, y float64, anchor, colour, text string) {
	c.printf(`<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, colour, xmlText(text))
}

func (c *canvas) axis() {
	step := tickStep(c.length)
	for i := range int(c.length/step) + 1 {
		at := step * time.Duration(i)
		c.printf(`<path d="M%.1f %dV%.1f" stroke="#e1e4e8"/>`, c.x(at), plotTop, c.bottom+4)
		c.text(c.x(at), c.bottom+18, "middle", faintInk, phrase.Span(at))
	}
}

// planMarks draws a line for each plan, and names those that have room.
func (c *canvas) planMarks(plans []span) {
	free := 0.0
	for _, plan := range plans {
		x, colour := c.x(plan.start), marked().stroke
		c.printf(`<path d="M%.1f %dV%.1f" stroke="%s" stroke-dasharray="3 3"><title>%s: %s</title></path>`,
			x, plotTop-12, c.bottom, colour, plan.verdict(), xmlText(plan.detail))
		if half := letter * float64(len(plan.verdict())) / 2; x-half >= free {
			c.text(x, plotTop-18, "middle", colour, plan.verdict())
			free = x + half + letter
		}
	}
}

// rowTexts writes what stands on either side of a row, and returns the height of its middle.
func (c *canvas) rowTexts(row int, label, summary string) (y float64) {
	y = float64(plotTop + rowHeight*row + rowHeight/2)
	c.text(c.left-margin, y+4, "end", ink, label)
	c.text(c.left+plotWidth+2*margin, y+4, "start", faintInk, summary)
	return y
}

func (c *canvas) row(r row, y float64) {
	free := c.left
	for _, s := range r.spans {
		// Instants are nudged apart, but never out of the plot.
		from := min(max(c.x(s.start), free), c.left+plotWidth+margin)
		width := max(c.x(s.end)-from, leastWidth)
		tip := fmt.Sprintf("%s: %s, %v", s.Action, s.verdict(), printable.Duration(s.end-s.start))
		if s.detail != "" {
			tip += ": " + s.detail
		}
		c.bar(from, y, width, s.look(), printable.Cut(printable.Line(tip), 300))
		if !r.folded {
			free = from + width + 1
		}
	}
}

func (c *canvas) bar(x, y, width float64, l look, tip string) {
	height := float64(barHeight)
	if l == neutral() {
		height = 3
	}
	c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.0f" rx="1.5" fill="%s"><title>%s</title></rect>`,
		x, y-height/2, width, height, l.stroke, xmlText(tip))
}

type legendItem struct {
	look look
	name string
}

// close ends the image with its legend, and returns it.
func (c *canvas) close(legend []legendItem) string {
	x, y := c.left, c.bottom+footer-margin
	for _, item := range legend {
		c.bar(x, y-4, barHeight, item.look, item.name)
		c.text(x+barHeight+5, y, "start", faintInk, item.name)
		x += barHeight + 22 + letter*float64(len(item.name))
	}
	c.printf(`</svg>`)
	return c.out.String()
}

func xmlText(text string) string { return html.EscapeString(printable.Line(text)) }
