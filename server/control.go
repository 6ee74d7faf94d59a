package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/server/internal/view"
)

type approval struct {
	Action string     `json:"action,omitempty" doc:"If set, the request is refused unless this is the action that the task waits for."`
	Values goap.State `json:"values,omitempty" doc:"Put in the state."`
}

type denial struct {
	Action string `json:"action,omitempty" doc:"If set, the request is refused unless this is the action that the task waits for."`
	Reason string `json:"reason,omitempty" maxLength:"2000"`
}

type resolution struct {
	Action  string     `json:"action,omitempty" doc:"If set, the request is refused unless this is the action that the task waits for."`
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
	body := cmp.Or(in.Body, &approval{})
	if err := checkNesting("values", body.Values); err != nil {
		return nil, err
	}
	return s.decide(ctx, in.ID, body.Action, func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Approve(ctx, id, body.Values)
	})
}

func (s *Server) deny(ctx context.Context, in *decisionInput[*denial]) (*reply[*view.Task], error) {
	body := cmp.Or(in.Body, &denial{})
	return s.decide(ctx, in.ID, body.Action, func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Deny(ctx, id, body.Reason)
	})
}

func (s *Server) resolve(ctx context.Context, in *decisionInput[resolution]) (*reply[*view.Task], error) {
	if !in.Body.Applied && len(in.Body.Output) > 0 {
		return nil, invalid("an action that did not happen has no output")
	}
	if err := checkNesting("output", in.Body.Output); err != nil {
		return nil, err
	}
	return s.decide(ctx, in.ID, in.Body.Action, func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		return g.Resolve(ctx, id, graph.Resolution{Applied: in.Body.Applied, Output: in.Body.Output})
	})
}

// decide keeps an answer that comes late, or twice, from settling the task's next question.
func (s *Server) decide(ctx context.Context, id, action string, answer method) (*reply[*view.Task], error) {
	return s.control(ctx, id, order{oneStep: s.cfg.Manual, give: func(g *graph.Graph, ctx context.Context, id string) (*graph.Result, error) {
		run, err := graph.Load(ctx, s.cfg.Store, id)
		if err != nil {
			return nil, err
		}
		if action != "" && run.Action != "" && run.Action != action {
			return nil, conflict("the task now waits for a word on %q, not on %q", run.Action, action)
		}
		return answer(g, ctx, id)
	}})
}
