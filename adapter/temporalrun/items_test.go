package temporalrun_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/cases"
	"github.com/goapher/goapher/qos"
)

// The worker is stopped after the second piece of work, or the only one, before the run has heard of it.
func TestJobsSurviveTheLossOfTheirWorker(t *testing.T) {
	server.Address(t)
	for _, job := range cases.Jobs() {
		t.Run(job.Name, func(t *testing.T) {
			s, working := newSite(t), make(chan struct{})
			ledger := cases.Ledger{Posted: func(ctx context.Context, entries int) error {
				if entries != min(len(strings.Fields(job.Entries)), 2) {
					return nil
				}
				close(working)
				<-ctx.Done()
				return qos.Unknown(context.Cause(ctx))
			}}
			stop := s.serve(job.Actions(&ledger), job.Config, temporalrun.WorkerOptions{Drain: time.Millisecond})
			run, err := s.Start(t.Context(), job.Goal, job.State)
			require.NoError(t, err)
			<-working
			stop()

			s.serve(job.Actions(&ledger), job.Config, temporalrun.WorkerOptions{})
			job.Check(t, &ledger, s.settled(s.Resume(t.Context(), run.ID)))
		})
	}
}

// A client does not know the actions, so it is the worker that refuses.
func TestABadStartingListEndsTheRunWithNothingCalled(t *testing.T) {
	never := func(context.Context, goap.State) (goap.State, error) {
		assert.Fail(t, "a function was called")
		return nil, nil
	}
	greet, visit := step("greet"), step("visit", "greet")
	greet.Execute, visit.ForEach = never, []goap.Variable{{Name: "host", List: "hosts"}}
	s := newSite(t)
	s.serve([]goap.ActionSpec{greet, visit}, graph.Config{Sensors: []graph.Sensor{never}}, temporalrun.WorkerOptions{})

	for refusal, list := range map[string]any{
		`items 1 and 2 of the list "hosts" have the same id, "a"`:                           []string{"a", "a"},
		`"hosts" must be a list, since actions are for each of its items, but it is "web1"`: "web1",
	} {
		run, err := s.Invoke(t.Context(), want("greet"), goap.State{"hosts": list})
		require.ErrorContains(t, err, refusal)
		assert.Equal(t, graph.Terminated, run.Status)
		assert.Empty(t, run.Attempts)
	}
}
