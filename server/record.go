package server

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/server/internal/view"
)

// A submission is what is kept of the request that made a task. It is part of the stored format.
type submission struct {
	// Request is a digest, by which a repeated request is told from another with the same Idempotency-Key.
	Request string `json:"request"`
	// Expected is the forecast of the first plan.
	Expected []string `json:"expected,omitempty"`
	// Demo or Breakdown is set for a task that has no domain.
	Demo      bool                 `json:"demo,omitempty"`
	Breakdown *langchain.Breakdown `json:"breakdown,omitempty"`
	// By is who submitted it, and RerunOf is the task whose input it was given.
	By      event.Actor `json:"by,omitzero"`
	RerunOf string      `json:"rerun_of,omitempty"`
}

// attachment is the form in which a run holds its submission.
type attachment struct {
	Submission *submission `json:"goapher_task"`
}

// A record is a stored run.
type record struct {
	journal []event.Entry
	created event.Created
	submission
	// submitted is false for a run that did not come through a server.
	submitted bool
}

func (s *Server) load(ctx context.Context, id string) (*record, error) {
	journal, err := s.cfg.Store.Journal(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(journal) == 0 {
		return nil, fmt.Errorf("the journal of run %q is empty", id)
	}
	created, _ := journal[0].Event.(event.Created)
	r := recordOf(created)
	r.journal = journal
	return r, nil
}

// recordOf returns a record that has no journal.
func recordOf(created event.Created) *record {
	r := &record{created: created}
	var a attachment
	if json.Unmarshal(created.Attachment, &a) == nil && a.Submission != nil {
		r.submission, r.submitted = *a.Submission, true
	}
	return r
}

// adopts reports whether a server carries a run on unasked. It does so only for a task, and not for one that somebody
// took to the command line and interrupted there. Among replicas, it leaves a task that it cannot run to the others.
func (s *Server) adopts(run *engine.Run) bool {
	r := recordOf(run.Created)
	if _, shared := s.sharedStore(); shared {
		if _, missing := s.outline(r); missing != nil {
			return false
		}
	}
	return run.PauseCause != event.PausedByInterrupt && r.submitted
}

func (s *Server) runnerFor(run *engine.Run) (*host.Runner, error) {
	p, err := s.programOf(recordOf(run.Created))
	if err != nil {
		return nil, err
	}
	return host.RunnerOf(p.graph), nil
}

// programOf returns the actions with which a run began.
func (s *Server) programOf(r *record) (*program, error) {
	switch {
	case r.created.Parent != nil:
		return nil, conflict("it is a sub-goal of the task %s, which takes all its answers and events", r.created.Parent.Root)
	case r.Demo:
		return s.demo, nil
	case r.Breakdown != nil:
		return s.compileBreakdown(r.Breakdown)
	}
	_, shared := s.sharedStore()
	if p := s.domains[r.created.Name]; p != nil && (shared || p.Source == r.created.Source) {
		return p, nil
	}
	if shared || r.created.Source == "" {
		return nil, conflict("this server has not loaded the domain %q", r.created.Name)
	}
	return nil, conflict("this server has not loaded the domain %q from %s", r.created.Name, r.created.Source)
}

// taskOf returns how a run stands.
func (s *Server) taskOf(ctx context.Context, r *record) (*view.Task, error) {
	outline, missing := s.outline(r)
	outline.Expected = r.Expected
	run, err := engine.Fold(r.journal)
	if err != nil {
		return nil, err
	}
	task, err := view.Fold(run, r.journal, outline)
	if err != nil {
		return nil, err
	}
	if missing != nil {
		task.ReadOnly = missing.Error()
	}
	return task, s.addControls(ctx, task, r, run)
}

// outline returns what is known of a run's actions, and what the server lacks to run them. It compiles nothing.
func (s *Server) outline(r *record) (_ view.Outline, missing error) {
	if r.Breakdown != nil {
		if s.cfg.Model == nil {
			missing = langchain.ErrNoModel
		}
		return outlineOf(r.Breakdown), missing
	}
	p, missing := s.programOf(r)
	if missing != nil {
		return view.Outline{}, missing
	}
	return view.Outline{Description: p.Description, About: p.about}, nil
}

func (s *Server) task(ctx context.Context, id string) (*view.Task, error) {
	r, err := s.load(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.taskOf(ctx, r)
}
