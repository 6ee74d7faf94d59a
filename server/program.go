package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/server/internal/view"
)

// A program is a domain that is ready to run.
type program struct {
	domain.Domain
	graph   *graph.Graph
	planner *goap.Planner
	about   map[string]view.About
}

func (s *Server) compileDomains() (err error) {
	s.demo, err = s.compile(s.demoDomain())
	errs := []error{err}
	s.domains = map[string]*program{}
	for i, d := range s.cfg.Domains {
		if d == nil {
			d = &domain.Domain{}
		}
		switch _, taken := s.domains[d.Name]; {
		case d.Name == "":
			err = fmt.Errorf("domain %d has no name", i+1)
		case taken:
			err = fmt.Errorf("two domains are named %q", d.Name)
		default:
			s.domains[d.Name], err = s.compile(d)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (s *Server) compile(d *domain.Domain) (*program, error) {
	cfg := d.Config
	cfg.Store, cfg.Listeners = s.cfg.Store, slices.Concat(cfg.Listeners, s.cfg.Listeners, []graph.Listener{s.listen})
	if cfg.Logger == nil && s.cfg.Logger.Enabled(s.running, slog.LevelDebug) {
		cfg.Logger = s.cfg.Logger
	}
	p := &program{Domain: *d, about: map[string]view.About{}}
	for _, action := range d.Actions {
		p.about[action.Name] = view.About{Description: action.Description}
	}
	var err error
	if p.graph, err = graph.New(d.Actions, cfg); err == nil {
		p.planner, err = goap.NewPlanner(d.Actions)
	}
	if err != nil {
		return nil, fmt.Errorf("domain %q: %w", d.Name, err)
	}
	return p, nil
}

func (s *Server) listen(_ context.Context, entry event.Entry) {
	if _, shared := s.sharedStore(); !shared { // or else the follower has it
		s.publish(entry)
	}
}

func (s *Server) publish(entry event.Entry) {
	s.phases.follow(entry)
	if update, ok := view.UpdateOf(entry); ok {
		s.feed.Publish("task", update)
	}
}

// A forecast is only for show, so it gets little time and memory.
const (
	forecastTime   = 2 * time.Second
	forecastMemory = 64 << 20
)

// forecast names the steps that a task would take if nothing failed. Where it finds no plan, it leaves the verdict to
// the run, whose sensors may know better.
func (s *Server) forecast(ctx context.Context, p *program, goal goals.Goal, state goap.State) (actions []string) {
	ctx, cancel := context.WithTimeout(ctx, forecastTime)
	defer cancel()
	if s.forecasting.Acquire(ctx, 1) != nil {
		return nil
	}
	defer s.forecasting.Release(1)
	opts := p.Config.Planning
	opts.MaxMemory = forecastMemory
	legs, _ := (&domain.Domain{Actions: p.Actions, Goal: goal, State: state, Config: p.Config}).Plan(ctx, p.planner, opts)
	for _, leg := range legs {
		actions = append(actions, leg.Plan.Names()...)
	}
	return actions
}
