package cli

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/run/narrate"
)

const redrawEvery = 100 * time.Millisecond

// progress tells a run as it happens. On a terminal it also keeps a last line up to date with what is going on.
type progress struct {
	watch
	// announce has the run's id shown, by which it can be found later.
	announce bool

	mu     sync.Mutex
	screen screen
	view   journal.View

	// calls counts the attempts and undos under way, and overlapping is set once those were several.
	calls       atomic.Int64
	overlapping atomic.Bool
}

func (w watch) progress(a *app) *progress {
	if w.quiet {
		return &progress{watch: w, screen: screen{w: io.Discard}}
	}
	return &progress{watch: w, screen: newScreen(a.stderr)}
}

// start keeps the status line moving until stop is called.
func (p *progress) start(ctx context.Context) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(redrawEvery)
		defer ticker.Stop()
		for interrupted := ctx.Done(); ; {
			select {
			case <-done:
				return
			case <-interrupted:
				interrupted = nil
				p.say(narrate.Note{Tone: narrate.Caution, Mark: "!", Text: "interrupted: stopping cleanly (interrupt again to quit at once)"})
			case <-ticker.C:
				p.say()
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.screen.status("")
	}
}

func (p *progress) listen(_ context.Context, entry event.Entry) {
	switch entry.Event.(type) {
	case event.AttemptStarted, event.UndoStarted:
		if p.calls.Add(1) > 1 {
			p.overlapping.Store(true)
		}
	case event.AttemptFinished, event.UndoFinished:
		p.calls.Store(max(p.calls.Load()-1, 0)) // a resumed run may end one that it did not start
	}
	if entry.Parent != nil {
		p.say(narrate.Nested(entry.Parent.Path, narrate.Entry(entry, p.screen.live()))...)
		return
	}
	if p.announce && entry.Seq == 1 {
		p.say(narrate.Note{Mark: "·", Text: "run " + entry.Run})
	}
	p.mu.Lock()
	p.view.Add(entry)
	p.mu.Unlock()
	p.say(narrate.Entry(entry, p.screen.live())...)
}

// say prints notes above the status line, and redraws that.
func (p *progress) say(notes ...narrate.Note) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, n := range notes {
		p.screen.line(n)
	}
	p.screen.status(strings.Join(activities(&p.view, time.Now()), " · "))
}

// commandOutput returns where the output of commands goes: nowhere, unless --verbose was given.
func (p *progress) commandOutput() io.Writer {
	if !p.verbose {
		return nil
	}
	return quotedOutput{progress: p}
}

// quotedOutput shows what commands print, set off from our own lines.
type quotedOutput struct {
	*progress
	action string
}

// Of is how package domain asks for the writer of one action.
func (q quotedOutput) Of(action string) io.Writer { return quotedOutput{q.progress, action} }

// Write labels each line with its action, once calls have overlapped.
func (q quotedOutput) Write(b []byte) (int, error) {
	notes := narrate.Quote(string(b))
	if q.action != "" && q.overlapping.Load() {
		for i := range notes {
			notes[i].Text = q.action + ": " + notes[i].Text
		}
	}
	q.say(notes...)
	return len(b), nil
}
