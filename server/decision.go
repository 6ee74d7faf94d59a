package server

import (
	"context"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/server/internal/view"
)

// controlsOf returns what a person needs to know before steering a task.
func (s *Server) controlsOf(ctx context.Context, r *record) (view.Controls, error) {
	run, err := engine.Fold(r.journal)
	if err != nil {
		return view.Controls{}, err
	}
	c := view.ControlsOf(run, r.journal, s.stops.pending(run.ID, r.journal...))
	c.RerunOf = r.RerunOf
	if run.Asking().ID != "" {
		c.Decision, err = s.decisionOf(ctx, r, run)
	}
	return c, err
}

// decisionOf follows a question down to the sub-goal that asks it, which has the state and the idempotency key.
func (s *Server) decisionOf(ctx context.Context, r *record, root *engine.Run) (*view.Decision, error) {
	asking := root
	for path := root.Asking().Ask.Path; path != nil; path = asking.Asking().Ask.Path {
		child, err := s.load(ctx, asking.Task(path[0]).Latest.Child)
		if err == nil {
			asking, err = engine.Fold(child.journal)
		}
		if err != nil {
			return nil, err
		}
	}
	if asking.Asking().ID == "" { // the child has been answered since its parent was read
		return &view.Decision{}, nil
	}
	var action *engine.Action
	if p, missing := s.programOf(r); missing == nil {
		action = host.RunnerOf(p.graph).Performer.Rules.Asked(root, asking)
	}
	return view.DecisionOf(asking, action), nil
}
