package server

import (
	"context"
	"errors"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/server/internal/view"
)

type approval struct {
	Values goap.State `json:"values,omitempty" doc:"Put in the state."`
}

type denial struct {
	Reason string `json:"reason,omitempty" maxLength:"2000"`
}

type resolution struct {
	Applied bool       `json:"applied" doc:"Whether the action happened."`
	Output  goap.State `json:"output,omitempty" doc:"What it would have returned. It must give the keys that the action produces."`
}

// decisionInput is a request about a task that has a body.
type decisionInput[Body any] struct {
	ID   string `path:"id"`
	Body Body
}

func (s *Server) control(ctx context.Context, id string, o order) (*reply[*view.Task], error) {
	job, err := s.steer(ctx, id, o)
	if err != nil {
		return nil, err
	}
	settle(job)
	return replyWith(s.task(ctx, id))
}

func (s *Server) pause(ctx context.Context, in *taskInput) (*reply[*view.Task], error) {
	return s.control(ctx, in.ID, order{give: (*graph.Graph).Pause, signal: graph.SignalPause})
}

func (s *Server) cancel(ctx context.Context, in *taskInput) (*reply[*view.Task], error) {
	return s.control(ctx, in.ID, order{give: (*graph.Graph).Cancel, signal: graph.SignalCancel})
}

func (s *Server) resume(ctx context.Context, in *taskInput) (*reply[*view.Task], error) {
	answer, err := s.control(ctx, in.ID, order{give: (*graph.Graph).Resume})
	if errors.Is(err, errBeingDone) { // as the caller wants
		return replyWith(s.task(ctx, in.ID))
	}
	return answer, err
}

func (s *Server) approve(ctx context.Context, in *decisionInput[*approval]) (*reply[*view.Task], error) {
	var values goap.State
	if in.Body != nil {
		values = in.Body.Values
	}
	if err := checkNesting("values", values); err != nil {
		return nil, err
	}
	return s.control(ctx, in.ID, order{oneStep: s.cfg.Manual, give: func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Approve(ctx, id, values)
	}})
}

func (s *Server) deny(ctx context.Context, in *decisionInput[*denial]) (*reply[*view.Task], error) {
	var reason string
	if in.Body != nil {
		reason = in.Body.Reason
	}
	return s.control(ctx, in.ID, order{oneStep: s.cfg.Manual, give: func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Deny(ctx, id, reason)
	}})
}

func (s *Server) resolve(ctx context.Context, in *decisionInput[resolution]) (*reply[*view.Task], error) {
	if !in.Body.Applied && len(in.Body.Output) > 0 {
		return nil, invalid("an action that did not happen has no output")
	}
	if err := checkNesting("output", in.Body.Output); err != nil {
		return nil, err
	}
	return s.control(ctx, in.ID, order{oneStep: s.cfg.Manual, give: func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Resolve(ctx, id, graph.Resolution(in.Body))
	}})
}
