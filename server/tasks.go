package server

import (
	"context"
	"errors"
	"slices"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

type taskInput struct {
	ID string `path:"id"`
}

func (s *Server) taskStatus(ctx context.Context, in *taskInput) (*reply[*view.Task], error) {
	return replyWith(s.task(ctx, in.ID))
}

type history struct {
	Moments []view.Moment `json:"history" nullable:"false"`
}

func (s *Server) taskHistory(ctx context.Context, in *taskInput) (*reply[history], error) {
	journal, err := s.cfg.Store.Journal(ctx, in.ID)
	return replyWith(history{view.History(journal)}, err)
}

type listInput struct {
	Statuses []string `query:"status" enum:"pending,running,paused,awaiting_approval,in_doubt,waiting,goal_achieved,no_plan,action_failed,terminated,cancelled,in_progress,suspended,completed,failed" doc:"Statuses or queues, with commas between them."`
	Domain   string   `query:"domain" maxLength:"200"`
	Search   string   `query:"q" maxLength:"200" doc:"Text in the title or the id."`
	After    string   `query:"after" maxLength:"200" doc:"The value of next in the page before."`
	Limit    int      `query:"limit" minimum:"1" maximum:"500" default:"50"`
}

type taskPage struct {
	Tasks []view.Heading `json:"tasks" nullable:"false" doc:"The newest first."`
	Next  string         `json:"next,omitempty" doc:"Set if there are more."`
}

func (s *Server) listTasks(ctx context.Context, in *listInput) (*reply[taskPage], error) {
	return replyWith(s.page(ctx, in))
}

func (s *Server) page(ctx context.Context, in *listInput) (taskPage, error) {
	filter := graph.Filter{Name: in.Domain, Search: in.Search, After: in.After, Limit: in.Limit + 1}
	for _, status := range event.Statuses() {
		if slices.Contains(in.Statuses, string(status)) || slices.Contains(in.Statuses, string(view.QueueOf(status))) {
			filter.Statuses = append(filter.Statuses, status)
		}
	}
	runs, err := s.cfg.Store.List(ctx, filter)
	if errors.Is(err, graph.ErrNotFound) {
		err = invalid("after is %q: there is no such task", in.After)
	}
	page := taskPage{Tasks: []view.Heading{}}
	if len(runs) > in.Limit {
		runs, page.Next = runs[:in.Limit], runs[in.Limit-1].ID
	}
	for _, run := range runs {
		page.Tasks = append(page.Tasks, view.HeadingOf(run))
	}
	return page, err
}

func (s *Server) queueSummary(ctx context.Context, _ *struct{}) (*reply[view.Summary], error) {
	counts, err := s.cfg.Store.Count(ctx)
	return replyWith(view.Summarize(counts), err)
}
