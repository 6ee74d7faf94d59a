package viz_test

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/viz"
)

// FuzzNamesStayText holds that no name changes the structure of a picture: with its labels taken out, it is the same
// as that of a plain name.
func FuzzNamesStayText(f *testing.F) {
	for _, name := range []string{
		`a"] --> b["c`, `a\`, `\N\l`, "<script>x</script>", "&amp; #35; ]]>", "`**a**` %%{init}%% $$x$$", "a\nb\r\x00\x1b[2J\u202e\xff", "日本", "%s %!",
	} {
		f.Add(name)
	}
	dotLabel := regexp.MustCompile(`label="(?:[^"\\\n]|\\[\\"n])*"`)
	mermaidLabel := regexp.MustCompile(`"(?:[\pL\p{Nd} ,_.-]|#\d+;|<br/>)+"`)
	diagrams := func(name string) []*viz.Diagram {
		plan := &goap.Plan{Steps: []goap.Step{{Action: name}}}
		return []*viz.Diagram{viz.Plan(plan), viz.Domain(release(name), goap.State{"k" + name: name}, nil), viz.Run(eventful(name))}
	}
	f.Fuzz(func(t *testing.T, name string) {
		name = "x" + name
		plain := diagrams("x")
		for i, d := range diagrams(name) {
			require.Equal(t, dotLabel.ReplaceAllString(plain[i].DOT(), ""), dotLabel.ReplaceAllString(d.DOT(), ""))
			require.Equal(t, mermaidLabel.ReplaceAllString(plain[i].Mermaid(), ""), mermaidLabel.ReplaceAllString(d.Mermaid(), ""))
			requireSameLines(t, plain[i].Text(), d.Text())
		}
		timeline, plainTimeline := viz.NewTimeline(eventful(name)), viz.NewTimeline(eventful("x"))
		requireSameLines(t, plainTimeline.Text(), timeline.Text())
		require.Equal(t, elements(t, plainTimeline.SVG()), elements(t, timeline.SVG()))
	})
}

func TestAnOddNameIsShownAsItIs(t *testing.T) {
	journal := eventful(`<a&"\N>`)
	assert.Contains(t, viz.Run(journal).DOT(), `label="<a&amp;\"\\N>\n`)
	assert.Contains(t, viz.Run(journal).Mermaid(), `"#60;a#38;#34;#92;N#62;<br/>`)
	assert.Contains(t, viz.NewTimeline(journal).SVG(), `>&lt;a&amp;&#34;\N&gt;</text>`)
}

func requireSameLines(t *testing.T, plain, text string) {
	t.Helper()
	require.Equal(t, strings.Count(plain, "\n"), strings.Count(text, "\n"))
	require.Equal(t, printable.Lines(text), text)
}

// elements returns the names of the elements in a well-formed XML document.
func elements(t *testing.T, document string) (names []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names
		}
		require.NoError(t, err)
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
}
