package server

import (
	"context"
	"encoding/json"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

type health struct {
	Status string `json:"status" enum:"healthy"`
}

func (s *Server) health(ctx context.Context, _ *struct{}) (*reply[health], error) {
	if s.draining.Err() != nil {
		return nil, errStopping
	}
	_, err := s.cfg.Store.Count(ctx)
	return replyWith(health{"healthy"}, err)
}

type info struct {
	Manual  bool         `json:"manual"`
	Model   string       `json:"model,omitempty" doc:"The name of the one that decomposes descriptions."`
	NoModel string       `json:"no_model,omitempty" doc:"Set if descriptions cannot be submitted. It says how to configure a model."`
	Domains []domainInfo `json:"domains" nullable:"false"`
	Actor   event.Actor  `json:"actor,omitzero" doc:"The name under which this caller's requests are recorded."`
}

type domainInfo struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Goal        string          `json:"goal,omitempty"`
	State       goap.State      `json:"state"`
	Inputs      json.RawMessage `json:"inputs,omitempty" doc:"The JSON Schema of the state that may be submitted."`
}

func (s *Server) info(ctx context.Context, _ *struct{}) (*reply[info], error) {
	answer := info{Manual: s.cfg.Manual, Domains: []domainInfo{}, Actor: actorOf(ctx)}
	if s.cfg.Model == nil {
		answer.NoModel = langchain.ErrNoModel.Error()
	} else {
		answer.Model = s.cfg.Model.Name
	}
	for _, d := range s.cfg.Domains {
		listed := domainInfo{Name: d.Name, Description: d.Description, State: view.Masked(d.State)}
		if form := d.Inputs(); form != nil {
			listed.Inputs = form.Schema()
		}
		if d.Goal != nil {
			listed.Goal = view.GoalText(d.Goal.Stages())
		}
		answer.Domains = append(answer.Domains, listed)
	}
	return replyWith(answer, nil)
}
