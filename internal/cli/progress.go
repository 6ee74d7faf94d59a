package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/narrate"
)

const redrawEvery = 100 * time.Millisecond

// progress tells a run as it happens. On a terminal it also keeps a last line up to date with what is going on.
type progress struct {
	watch
	// announce has the run's id shown, by which it can be found later.
	announce bool

	mu     sync.Mutex
	screen screen
	busy   []activity
}

// An activity is an action that is running, being undone, or waiting for either.
type activity struct {
	action string
	verb   string    // of what is under way
	since  time.Time // when that began
	until  time.Time // the end of a wait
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
	if p.announce && entry.Seq == 1 {
		p.say(narrate.Note{Mark: "·", Text: "run " + entry.Run})
	}
	p.track(entry)
	p.say(narrate.Entry(entry, p.screen.live())...)
}

// say prints notes above the status line, and redraws that.
func (p *progress) say(notes ...narrate.Note) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, n := range notes {
		p.screen.line(n)
	}
	parts := make([]string, len(p.busy))
	for i, a := range p.busy {
		parts[i] = a.describe(time.Now())
	}
	p.screen.status(strings.Join(parts, " · "))
}

func (p *progress) track(entry event.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	end := func(action string) {
		p.busy = slices.DeleteFunc(p.busy, func(a activity) bool { return a.action == action })
	}
	begin := func(a activity) {
		end(a.action)
		p.busy = append(p.busy, a)
	}
	switch e := entry.Event.(type) {
	case event.AttemptStarted:
		begin(activity{action: e.Action, verb: fmt.Sprintf("attempt %d", e.Number), since: entry.Time})
	case event.UndoStarted:
		begin(activity{action: e.Action, verb: "undoing", since: entry.Time})
	case event.Waiting:
		begin(activity{action: e.Action, until: e.Until})
	case event.AttemptFinished:
		end(e.Action)
	case event.UndoFinished:
		end(e.Action)
	case event.Planned, event.Ending, event.Suspended, event.Finished:
		p.busy = slices.DeleteFunc(p.busy, func(a activity) bool { return !a.until.IsZero() })
	}
}

func (a activity) describe(now time.Time) string {
	if a.until.IsZero() {
		return fmt.Sprintf("%s: %s, %s", a.action, a.verb, clock(now.Sub(a.since)))
	}
	return fmt.Sprintf("%s: retry in %s", a.action, clock(a.until.Sub(now)))
}

// clock shows a duration that is changing, at a steady width.
func clock(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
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
