package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/suggest"
)

// taskRequest has no field that could define an action, and a request with any other field is refused.
type taskRequest struct {
	Title       string `json:"title,omitempty" maxLength:"200" doc:"With a domain: what to call the task, in place of the domain's pattern. Without one: a task for the model to decompose."`
	Description string `json:"description,omitempty" maxLength:"20000"`

	Domain string          `json:"domain,omitempty" maxLength:"200" doc:"The name of a loaded domain."`
	Goal   goap.Conditions `json:"goal,omitempty" maxProperties:"1000" doc:"Conditions, as in a domain file. Default: the domain's goal."`
	State  goap.State      `json:"state,omitempty" doc:"Laid over the domain's state."`
}

type submitInput struct {
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A request that is repeated with the same key makes no second task."`
	Body taskRequest
}

func (s *Server) submitTask(ctx context.Context, in *submitInput) (*submitted, error) {
	r := in.Body
	described := strings.TrimSpace(r.Description) != "" || r.Domain == "" && strings.TrimSpace(r.Title) != ""
	switch {
	case described && (r.Domain != "" || r.Goal != nil || r.State != nil):
		return nil, invalid("give either title and description, or domain, goal and state")
	case described:
		return s.submit(ctx, in.Key, r, func() (draft, error) { return s.decompose(ctx, r.Title, r.Description) })
	case r.Domain == "":
		return nil, invalid("give a title and a description, or the name of a domain")
	}
	return s.submit(ctx, in.Key, r, func() (draft, error) { return s.instantiate(r) })
}

func (s *Server) instantiate(r taskRequest) (draft, error) {
	p := s.domains[r.Domain]
	switch {
	case len(s.domains) == 0:
		return draft{}, invalid("this server has no domains: start it with their files, as in goapher serve deploy.yaml")
	case p == nil:
		return draft{}, invalid("%v", suggest.Unknown("domain", r.Domain, slices.Sorted(maps.Keys(s.domains))))
	case p.Goal == nil && len(r.Goal) == 0:
		return draft{}, invalid("the domain %q has no goal of its own: give one", p.Name)
	}
	if err := errors.Join(p.CheckSecrets(r.State), p.CheckSecrets(goap.State{"goal": r.Goal, "title": r.Title})); err != nil {
		return draft{}, invalid("%v", err)
	}
	if err := p.CheckInputs(r.State, true); err != nil {
		return draft{}, invalid("state: %v", err)
	}
	d := draft{program: p, goal: p.Goal, state: p.State.Clone()}
	maps.Copy(d.state, r.State)
	if _, err := goap.Ground(p.Actions, d.state); err != nil {
		return draft{}, invalid("state: %v", err)
	}
	d.title = cmp.Or(strings.TrimSpace(r.Title), p.Title(d.state))
	if len(r.Goal) > 0 {
		d.goal = aimedAt(r.Goal, p.Goal)
	}
	return d, checkNesting("state", r.State)
}

// aimedAt returns a goal with other conditions, within the limits that the domain sets on its own.
func aimedAt(conditions goap.Conditions, own goals.Goal) goals.GoalSpec {
	var goal goals.GoalSpec
	if own != nil {
		if choices := slices.Concat(own.Stages()...); len(choices) > 0 {
			goal = choices[len(choices)-1]
		}
	}
	goal.Name, goal.Conditions, goal.Soft, goal.Value, goal.Fallback = "", conditions, nil, 0, false
	return goal
}

const maxNesting = 32

func checkNesting(field string, state goap.State) error {
	if nestedBeyond(map[string]any(state), maxNesting) {
		return invalid("%s is nested more than %d deep", field, maxNesting)
	}
	return nil
}

func nestedBeyond(value any, depth int) bool {
	var items []any
	switch value := value.(type) {
	case map[string]any:
		items = slices.Collect(maps.Values(value))
	case []any:
		items = value
	default:
		return false
	}
	return depth == 0 || slices.ContainsFunc(items, func(item any) bool { return nestedBeyond(item, depth-1) })
}
