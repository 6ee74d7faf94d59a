package viz

import (
	"fmt"
	"html"
	"strings"
	"time"

	"github.com/goapher/goapher/internal/text/printable"
)

// Sizes in pixels.
const (
	margin     = 16
	plotTop    = 76
	plotWidth  = 560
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
	c := canvas{Timeline: t, left: 2*margin + letter*float64(labels), bottom: float64(plotTop + rowHeight*max(len(t.rows), 1))}
	title := caption(t.name) + ": " + t.headline()
	width := max(c.left+plotWidth+3*margin+letter*float64(summaries), 2*margin+1.2*letter*float64(printable.Width(title)))
	height := c.bottom + 64

	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" role="img" `+
		`font-family="ui-monospace, Menlo, Consolas, monospace" font-size="12" fill="%s">`, width, height, ink)
	c.printf(`<title>%s</title>`, xmlText(title))
	c.printf(`<rect width="100%%" height="100%%" fill="#ffffff"/>`)
	c.printf(`<text x="%d" y="28" font-size="14" font-weight="bold">%s</text>`, margin, xmlText(title))
	c.axis()
	c.planMarks()
	for i, r := range t.rows {
		c.row(r, float64(plotTop+rowHeight*i+rowHeight/2))
	}
	c.legend(height - margin)
	c.printf(`</svg>`)
	return c.out.String()
}

type canvas struct {
	*Timeline
	out          strings.Builder
	left, bottom float64 // of the plot
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.out, format+"\n", args...) }

func (c *canvas) x(at time.Duration) float64 { return c.left + plotWidth*c.place(at) }

func (c *canvas) text(x, y float64, anchor, colour, text string) {
	c.printf(`<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, colour, xmlText(text))
}

func (c *canvas) axis() {
	step := tickStep(c.length)
	for i := range int(c.length/step) + 1 {
		at := step * time.Duration(i)
		c.printf(`<path d="M%.1f %dV%.1f" stroke="#e1e4e8"/>`, c.x(at), plotTop, c.bottom+4)
		c.text(c.x(at), c.bottom+18, "middle", faintInk, tickLabel(at))
	}
}

// planMarks draws a line for each plan, and names those that have room.
func (c *canvas) planMarks() {
	free := 0.0
	for _, plan := range c.plans {
		x, colour := c.x(plan.start), marked().stroke
		c.printf(`<path d="M%.1f %dV%.1f" stroke="%s" stroke-dasharray="3 3"><title>%s: %s</title></path>`,
			x, plotTop-12, c.bottom, colour, plan.verdict(), xmlText(plan.detail))
		if half := letter * float64(len(plan.verdict())) / 2; x-half >= free {
			c.text(x, plotTop-18, "middle", colour, plan.verdict())
			free = x + half + letter
		}
	}
}

func (c *canvas) row(r row, y float64) {
	c.text(c.left-margin, y+4, "end", ink, r.label())
	c.text(c.left+plotWidth+2*margin, y+4, "start", faintInk, r.summary())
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

func (c *canvas) legend(y float64) {
	x := c.left
	for _, item := range []struct {
		look look
		name string
	}{{succeeded(), "succeeded"}, {failed(), "failed"}, {doubtful(), "unknown"}, {neutral(), "wait"}, {undone(), "undone"}, {marked(), "running"}} {
		c.bar(x, y-4, barHeight, item.look, item.name)
		c.text(x+barHeight+5, y, "start", faintInk, item.name)
		x += barHeight + 22 + letter*float64(len(item.name))
	}
}

func xmlText(text string) string { return html.EscapeString(printable.Line(text)) }
