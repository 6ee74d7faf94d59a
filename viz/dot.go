package viz

import (
	"fmt"
	"strings"
)

// DOT returns the diagram in Graphviz's language.
func (d *Diagram) DOT() string {
	var b strings.Builder
	b.WriteString("digraph {\n")
	if !d.tall {
		b.WriteString("  rankdir=LR\n")
	}
	b.WriteString("  ranksep=0.3\n")
	fmt.Fprintf(&b, "  node [style=filled, fontname=Helvetica, fontsize=11, fontcolor=%q]\n", ink)
	fmt.Fprintf(&b, "  edge [color=%q, arrowsize=0.7, fontname=Helvetica, fontsize=10]\n", faintInk)
	shapes := map[form]string{actionForm: "box", factForm: "ellipse", milestoneForm: "hexagon"}
	for i, n := range d.nodes {
		label := dotText(n.label)
		if n.detail != "" {
			label += `\n` + dotText(n.detail)
		}
		fmt.Fprintf(&b, "  n%d [label=\"%s\", shape=%s, fillcolor=%q, color=%q]\n", i, label, shapes[n.form], n.look.fill, n.look.stroke)
	}
	for _, e := range d.edges {
		fmt.Fprintf(&b, "  n%d -> n%d", e.from, e.to)
		if e.label != "" {
			fmt.Fprintf(&b, ` [label=" %s "]`, dotText(e.label))
		}
		if e.dashed {
			b.WriteString(" [style=dashed]")
		}
		b.WriteString("\n")
	}
	b.WriteString("}\n")
	return b.String()
}

// dotText escapes for a quoted label, in which Graphviz also reads backslash codes and HTML entities.
func dotText(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(caption(text))
}
