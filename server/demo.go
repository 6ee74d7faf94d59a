package server

import (
	"context"
	"errors"
	"time"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

type demoInput struct {
	Key string `header:"Idempotency-Key" maxLength:"255" doc:"A request that is repeated with the same key makes no second task."`
}

func (s *Server) submitDemo(ctx context.Context, in *demoInput) (*submitted, error) {
	return s.submit(ctx, in.Key, "demo", func() (draft, error) {
		return draft{program: s.demo, goal: s.demo.Goal, submission: submission{Demo: true}}, nil
	})
}

// demoDomain only pretends to work. Its failures follow from the attempt's number, so they hold through a restart.
func (s *Server) demoDomain() *domain.Domain {
	const work = 150 * time.Millisecond
	step := func(name, description string, needs goap.Conditions, gives string, failures ...string) goap.ActionSpec {
		return goap.ActionSpec{
			Name: name, Description: description, Preconditions: needs, Effects: goap.Effects{gives: true}, Cost: 1,
			Qos: qos.ActionQos{MaxAttempts: 5, Idempotent: true, BackoffInitial: time.Second},
			Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
				select {
				case <-time.After(work):
				case <-ctx.Done():
					return nil, ctx.Err()
				}
				if attempt := graph.CallFrom(ctx).Attempt; attempt <= len(failures) {
					return nil, qos.NotApplied(errors.New(failures[attempt-1]))
				}
				return nil, nil
			},
		}
	}
	return &domain.Domain{
		Name:        "Recovery demo",
		Description: "Three pretend steps. The second fails twice, waits 1 s and 2 s, and then succeeds.",
		Actions: []goap.ActionSpec{
			step("prepare", "Works at once.", nil, "prepared"),
			step("fetch", "Fails twice, on purpose.", goap.Conditions{"prepared": true}, "fetched",
				"simulated: connection refused", "simulated: 503 Service Unavailable"),
			step("summarize", "Works at once.", goap.Conditions{"fetched": true}, "summarized"),
		},
		Goal:   goals.GoalSpec{Conditions: goap.Conditions{"summarized": true}},
		Config: graph.Config{Recoverer: s.cfg.Recoverer},
	}
}
