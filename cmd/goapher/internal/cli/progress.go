package cli

import (
	"context"
	"io"
	"strings"
	"sync"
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
	return quotedOutput{p}
}

// quotedOutput shows what commands print, set off from our own lines.
type quotedOutput struct{ *progress }

func (q quotedOutput) Write(b []byte) (int, error) {
	q.say(narrate.Quote(string(b))...)
	return len(b), nil
}
