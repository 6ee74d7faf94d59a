package mcptools

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/narrate"
	"github.com/goapher/goapher/internal/run/perform"
)

// openRuns are a server's runs that have not ended. A call that is repeated, as after a client's timeout, joins one of
// them and does not start another.
type openRuns struct {
	dom   *domain.Domain
	graph *graph.Graph

	mu   sync.Mutex
	byID map[string]*openRun
}

// An openRun's fields are guarded by the mutex of its openRuns.
type openRun struct {
	id string
	// start is the starting state as JSON, by which equal calls are known.
	start string
	// flight is nil while the run is suspended.
	flight *flight
	// unreported is what it has spent that no caller has been told.
	unreported goap.Resources
	// latest is the last thing that it did, in words. changed is closed, and replaced, when that changes.
	latest  string
	changed chan struct{}
}

// A flight is one call of Invoke, which lasts as long as any caller waits for it.
type flight struct {
	callers int
	stop    context.CancelFunc
	// result and err are set before done is closed.
	done   chan struct{}
	result *graph.Result
	err    error
}

// A runRequest is one call of the tool.
type runRequest struct {
	id, start string
	state     goap.State
	budget    goap.Resources
	progress  *progress
}

// A runOutcome is what a caller is told.
type runOutcome struct {
	result *graph.Result
	err    error
	spend  goap.Resources
}

func newOpenRuns(dom *domain.Domain) (*openRuns, error) {
	o, cfg := &openRuns{dom: dom, byID: map[string]*openRun{}}, dom.Config
	cfg.Listeners = append([]graph.Listener{o.listen}, cfg.Listeners...)
	var err error
	o.graph, err = graph.New(dom.Actions, cfg)
	return o, err
}

// invoke starts, resumes or joins the run that req means, and waits until it has ended or is suspended.
func (o *openRuns) invoke(ctx context.Context, req runRequest) runOutcome {
	for {
		run, f, stopping := o.join(ctx, req)
		o.follow(ctx, run, f, req.progress)
		o.leave(f)
		if ctx.Err() != nil {
			return runOutcome{err: ctx.Err()}
		}
		if stopping && f.result != nil && (f.result.Status == graph.Paused || f.result.Status == graph.Cancelled) {
			continue // its earlier callers gave up, but this one has not
		}
		o.mu.Lock()
		spend := run.unreported
		run.unreported = nil
		o.mu.Unlock()
		return runOutcome{f.result, f.err, spend}
	}
}

// join adds a caller to the run's flight, which it starts if there is none. stopping says that the flight had lost all
// its callers.
func (o *openRuns) join(ctx context.Context, req runRequest) (run *openRun, f *flight, stopping bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	run = o.find(ctx, req)
	if run == nil {
		run = &openRun{id: req.id, start: req.start, changed: make(chan struct{})}
		if run.id == "" {
			run.id = strings.ToLower(rand.Text()[:16])
		}
		o.byID[run.id] = run
	}
	if run.flight == nil {
		detached, stop := context.WithCancel(context.WithoutCancel(ctx))
		run.flight = &flight{stop: stop, done: make(chan struct{})}
		go o.execute(detached, run, run.flight, req)
	} else {
		stopping = run.flight.callers == 0
	}
	run.flight.callers++
	return run, run.flight, stopping
}

// find returns the open run that req means, or nil. The caller holds mu.
func (o *openRuns) find(ctx context.Context, req runRequest) *openRun {
	if req.id != "" {
		return o.byID[req.id]
	}
	for id, run := range o.byID {
		if run.start != req.start {
			continue
		}
		if run.flight != nil || !o.endedElsewhere(ctx, id) {
			return run
		}
		delete(o.byID, id)
	}
	return nil
}

// endedElsewhere reports whether a person has settled a suspended run. If the store cannot say, the run counts as open.
func (o *openRuns) endedElsewhere(ctx context.Context, id string) bool {
	stored, err := graph.Load(ctx, o.dom.Config.Store, id)
	return errors.Is(err, graph.ErrNotFound) || err == nil && stored.Status.Final()
}

func (o *openRuns) execute(ctx context.Context, run *openRun, f *flight, req runRequest) {
	defer f.stop()
	caller := perform.NewScope(ctx, engine.Call{Budget: req.budget}) // it stands for the action on the other side
	f.result, f.err = o.graph.Invoke(caller, o.dom.Goal, req.state, graph.RunOptions{ID: run.id, Name: o.dom.Name, Source: o.dom.Source, Title: o.dom.Title(req.state)})

	o.mu.Lock()
	defer o.mu.Unlock()
	for resource, amount := range caller.Spent() {
		engine.AddTo(&run.unreported, resource, amount)
	}
	run.flight = nil
	if o.dom.Config.Store == nil || f.result != nil && f.result.Status.Final() {
		delete(o.byID, run.id)
	}
	close(f.done)
}

// follow reports the run's progress until the flight is done or ctx ends.
func (o *openRuns) follow(ctx context.Context, run *openRun, f *flight, p *progress) {
	for {
		o.mu.Lock()
		latest, changed := run.latest, run.changed
		o.mu.Unlock()
		p.report(ctx, latest)
		select {
		case <-changed:
		case <-p.due():
		case <-f.done:
			return
		case <-ctx.Done():
			return
		}
	}
}

// leave takes a caller off a flight. The last one stops it, and waits until that has been stored.
func (o *openRuns) leave(f *flight) {
	o.mu.Lock()
	f.callers--
	last := f.callers == 0
	o.mu.Unlock()
	if last {
		f.stop()
		<-f.done
	}
}

func (o *openRuns) listen(_ context.Context, entry event.Entry) {
	notes := narrate.Entry(entry, false)
	if entry.Parent != nil {
		entry.Run, notes = entry.Parent.Root, narrate.Nested(entry.Parent.Path, notes)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if run := o.byID[entry.Run]; run != nil && len(notes) > 0 {
		close(run.changed)
		run.latest, run.changed = notes[0].Text, make(chan struct{})
	}
}
