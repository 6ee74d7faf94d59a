package cases

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A Job is a row whose results are not known in advance. It is judged by its [Ledger] and not by its calls, so it must
// come out the same wherever its driver crashes.
type Job struct {
	Name    string
	Actions func(*Ledger) []goap.ActionSpec
	Config  graph.Config
	State   goap.State
	Goal    goals.Goal

	Status  graph.Status
	Replans int
	// Entries lists those of the ledger. Where steps run in parallel, their order is left to Also.
	Entries string
	// Final holds in the last state.
	Final goap.Conditions
	// Also, if set, makes further assertions.
	Also func(t *testing.T, entries []string, result *graph.Result)
}

// Check asserts that a run came out as the row says.
func (j Job) Check(t *testing.T, l *Ledger, result *graph.Result) {
	t.Helper()
	require.Equal(t, j.Status, result.Status, result.Reason)
	assert.Equal(t, j.Replans, result.Replans, "replans")
	assert.True(t, j.Final.Holds(result.State), "%v must hold in %v", j.Final, result.State)

	entries := l.read()
	if j.Config.Parallel > 1 {
		assert.ElementsMatch(t, strings.Fields(j.Entries), entries)
	} else {
		assert.Equal(t, strings.Fields(j.Entries), entries)
	}
	var undone []string
	for _, entry := range entries {
		if action, isUndo := strings.CutPrefix(entry, "-"); isUndo {
			undone = append(undone, action)
		}
	}
	assert.Equal(t, strings.Join(undone, " "), strings.Join(result.Compensated, " "), "compensated")
	if j.Also != nil {
		j.Also(t, entries, result)
	}
}

func checkJobs(t *testing.T, open func(*testing.T, []goap.ActionSpec, graph.Config) Driver) {
	for _, job := range Jobs() {
		t.Run(job.Name, func(t *testing.T) {
			var ledger Ledger
			result, err := open(t, job.Actions(&ledger), job.Config).Invoke(t.Context(), job.Goal, job.State)
			if !errors.As(err, new(*graph.RunError)) {
				require.NoError(t, err)
			}
			job.Check(t, &ledger, result)
		})
	}
}
