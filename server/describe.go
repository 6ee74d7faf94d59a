package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/server/internal/view"
)

// decompose has the model split a task. Its answer is stored with the task, so the model is never asked again.
func (s *Server) decompose(ctx context.Context, title, description string) (draft, error) {
	if s.cfg.Model == nil {
		return draft{}, problem(http.StatusNotImplemented, "%v", langchain.ErrNoModel)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.draining, cancel)()
	if err := s.decomposing.Acquire(ctx, 1); err != nil {
		return draft{}, err
	}
	defer s.decomposing.Release(1)

	breakdown, err := s.cfg.Model.Decompose(ctx, title, description)
	switch {
	case s.draining.Err() != nil:
		return draft{}, errStopping
	case errors.Is(err, langchain.ErrDeclined):
		return draft{}, invalid("%v", err)
	case err != nil:
		return draft{}, problem(http.StatusBadGateway, "the model could not decompose the task: %v", err)
	}
	p, err := s.compileBreakdown(&breakdown)
	if err != nil {
		return draft{}, err
	}
	return draft{program: p, goal: p.Goal, submission: submission{Breakdown: &breakdown}}, nil
}

func (s *Server) compileBreakdown(b *langchain.Breakdown) (*program, error) {
	actions, err := b.Actions(s.cfg.Model, s.cfg.SubtaskQos)
	if err != nil {
		return nil, conflict("%v", err)
	}
	goal := b.Goal()
	goal.Replan = goals.Never // there is no other route, and each replan would start the retries afresh
	name := cmp.Or(b.Title, printable.Cut(printable.Collapse(b.Description), 80))
	return s.compile(&domain.Domain{Name: name, Actions: actions, Goal: goal, Config: graph.Config{Recoverer: s.cfg.Recoverer}})
}

func outlineOf(b *langchain.Breakdown) view.Outline {
	outline := view.Outline{Description: b.Description, About: map[string]view.About{}, Ordered: true}
	for _, subtask := range b.Subtasks {
		description := subtask.Description
		if subtask.DoneWhen != "" {
			description = strings.TrimSpace(description + "\nDone when: " + subtask.DoneWhen)
		}
		outline.About[subtask.ID] = view.About{Title: subtask.Title, Description: description, DependsOn: subtask.DependsOn}
	}
	return outline
}
