package viz

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Mermaid returns the diagram as a Mermaid flowchart, which GitHub and many other sites render in Markdown.
func (d *Diagram) Mermaid() string {
	var b strings.Builder
	if d.tall {
		b.WriteString("flowchart TD\n")
	} else {
		b.WriteString("flowchart LR\n")
	}
	brackets := map[form]string{actionForm: `["%s"]`, factForm: `(["%s"])`, milestoneForm: `{{"%s"}}`}
	var used []look
	for i, n := range d.nodes {
		label := mermaidText(n.label)
		if n.detail != "" {
			label += "<br/>" + mermaidText(n.detail)
		}
		fmt.Fprintf(&b, "  n%d%s:::%s\n", i, fmt.Sprintf(brackets[n.form], label), n.look.name)
		if !slices.Contains(used, n.look) {
			used = append(used, n.look)
		}
	}
	for _, e := range d.edges {
		arrow := "-->"
		if e.dashed {
			arrow = "-.->"
		}
		if e.label != "" {
			arrow += `|"` + mermaidText(e.label) + `"|`
		}
		fmt.Fprintf(&b, "  n%d %s n%d\n", e.from, arrow, e.to)
	}
	for _, l := range used {
		fmt.Fprintf(&b, "  classDef %s fill:%s,stroke:%s,color:%s\n", l.name, l.fill, l.stroke, ink)
	}
	return b.String()
}

// mermaidText writes as an entity whatever Mermaid, or the Markdown and HTML that it reads in labels, could act on.
func mermaidText(text string) string {
	runes := []rune(caption(text))
	if len(runes) == 0 {
		return " "
	}
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var b strings.Builder
	for i, r := range runes {
		inner := inWord(i-1) && inWord(i+1)
		if inWord(i) || r == ' ' && i > 0 || r == ',' || inner && strings.ContainsRune("_-.", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
