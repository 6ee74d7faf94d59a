package viz

import (
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/printable"
)

// A Diagram is a directed graph that is ready to be drawn.
type Diagram struct {
	nodes []node
	edges []edge
	// last is the node that the next of a run follows.
	last int
	// tall diagrams run from top to bottom, and others from left to right.
	tall bool
	// text is the diagram in words, since a terminal has no room for arrows that cross.
	text []string
}

type node struct {
	label, detail string
	form          form
	look          look
}

// An edge joins two nodes, given by index.
type edge struct {
	from, to int
	label    string
	dashed   bool
}

// A form tells what a node is.
type form int

const (
	actionForm form = iota
	factForm
	milestoneForm
)

// A look tells how a node fared. Its label says so too: colour is never the only sign.
type look struct{ name, fill, stroke string }

func neutral() look   { return look{"neutral", "#f6f8fa", "#8c959f"} }
func marked() look    { return look{"marked", "#ddf4ff", "#0969da"} }
func succeeded() look { return look{"succeeded", "#dafbe1", "#1a7f37"} }
func failed() look    { return look{"failed", "#ffebe9", "#cf222e"} }
func doubtful() look  { return look{"doubtful", "#fff8c5", "#bf8700"} }
func undone() look    { return look{"undone", "#fbefff", "#8250df"} }

// urgency says which look shows where several spans share a place.
func (l look) urgency() int {
	return slices.Index([]look{neutral(), succeeded(), undone(), marked(), failed(), doubtful()}, l)
}

// ink is the colour of text, and faintInk that of arrows and axes.
const ink, faintInk = "#1f2328", "#6e7781"

// add appends a node and returns its index.
func (d *Diagram) add(n node) int {
	d.nodes = append(d.nodes, n)
	return len(d.nodes) - 1
}

func (d *Diagram) link(from, to int, label string) {
	d.edges = append(d.edges, edge{from: from, to: to, label: label})
}

// Text returns the diagram as lines for a terminal.
func (d *Diagram) Text() string {
	var b strings.Builder
	for _, line := range d.text {
		b.WriteString(printable.Line(strings.TrimRight(line, " ")) + "\n")
	}
	return b.String()
}

// caption makes any text fit for a box.
func caption(text string) string {
	const columns = 60
	return printable.Cut(printable.Line(text), columns)
}
