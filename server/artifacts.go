package server

import (
	"context"

	"github.com/goapher/goapher/server/internal/view"
)

// report folds the journal, so a task has its report from the moment that it ends, and loses it only with the journal.
func (s *Server) report(ctx context.Context, in *taskInput) (*reply[*view.Report], error) {
	r, err := s.load(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	task, err := s.taskOf(ctx, r)
	if err != nil {
		return nil, err
	}
	return replyWith(view.NewReport(task, r.journal), nil)
}

type artifactsInput struct {
	After string `query:"after" maxLength:"200" doc:"The value of next in the page before."`
	Limit int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
}

type artifact struct {
	view.Metadata
	Title  string `json:"title"`
	Status string `json:"status"`
}

type artifactPage struct {
	Artifacts []artifact `json:"artifacts" nullable:"false" doc:"One for each task that has ended, the newest task first."`
	Next      string     `json:"next,omitempty" doc:"Set if there are more."`
}

func (s *Server) listArtifacts(ctx context.Context, in *artifactsInput) (*reply[artifactPage], error) {
	ended := []string{string(view.QueueCompleted), string(view.QueueFailed)}
	tasks, err := s.page(ctx, &listInput{Selection: view.Selection{Statuses: ended}, After: in.After, Limit: in.Limit})
	page := artifactPage{Artifacts: []artifact{}, Next: tasks.Next}
	for _, task := range tasks.Tasks {
		page.Artifacts = append(page.Artifacts, artifact{view.MetadataOf(task), task.Title, string(task.Status)})
	}
	return replyWith(page, err)
}
