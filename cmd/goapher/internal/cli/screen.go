package cli

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"github.com/goapher/goapher/internal/run/narrate"
	"github.com/goapher/goapher/internal/text/printable"
)

const eraseLine = "\r\x1b[K"

// A screen takes lines and, if it is a terminal, one status line below them that is written over.
type screen struct {
	w       io.Writer
	columns func() int // nil unless it is a terminal
	colour  bool
	showing string // on the status line
}

func newScreen(w io.Writer) screen {
	f, ok := w.(*os.File)
	// Of Windows' consoles, only Windows Terminal takes escape sequences without being asked to.
	dumb := os.Getenv("TERM") == "dumb" || runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == ""
	if !ok || dumb || !term.IsTerminal(int(f.Fd())) {
		return screen{w: w}
	}
	return screen{w: w, colour: os.Getenv("NO_COLOR") == "", columns: func() int {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
		return 80
	}}
}

func (s *screen) live() bool { return s.columns != nil }

func (s *screen) line(n narrate.Note) {
	s.status("")
	if s.live() {
		fmt.Fprint(s.w, eraseLine) // the terminal may have echoed a ^C
	}
	fmt.Fprintln(s.w, s.paint(n.Tone, n.Mark), printable.Line(n.Text))
}

func (s *screen) status(text string) {
	if !s.live() || text == s.showing {
		return
	}
	s.showing = text
	if text != "" {
		// A line that wraps could not be written over.
		text = s.paint(narrate.Accent, "… ") + printable.Cut(printable.Line(text), s.columns()-3)
	}
	fmt.Fprint(s.w, eraseLine+text)
}

func (s *screen) paint(t narrate.Tone, text string) string {
	if !s.colour {
		return text
	}
	ansi := [...]string{narrate.Faint: "2", narrate.Bad: "31", narrate.Good: "32", narrate.Caution: "33", narrate.Accent: "36"}
	return "\x1b[" + ansi[t] + "m" + text + "\x1b[0m"
}
