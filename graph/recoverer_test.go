package graph_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// adviser has one verdict for every error, and notes what it is taught.
type adviser struct {
	permanent bool
	lessons   []string
}

func (a *adviser) Advise(_ context.Context, action string, err error) (string, bool) {
	if err.Error() == "panic" {
		panic("in the recoverer")
	}
	return fmt.Sprintf("%s: mend %v", action, err), a.permanent
}

func (a *adviser) Learn(advice string, succeeded bool) {
	a.lessons = append(a.lessons, fmt.Sprint(advice, " ", succeeded))
}

func TestTheNextAttemptReadsTheAdviceAndTheSummaryAlsoAfterAResume(t *testing.T) {
	var calls []graph.Call
	book := step("book", func(ctx context.Context, _ goap.State) (goap.State, error) {
		if calls = append(calls, graph.CallFrom(ctx)); len(calls) == 1 {
			return nil, errors.New("no seats")
		}
		return nil, nil
	})
	book.Preconditions["dest"] = goap.Present()
	recoverer := &adviser{}
	g := build(t, graph.Config{Recoverer: recoverer, Store: graph.NewMemoryStore()}, book)
	run, err := g.Submit(t.Context(), want("book"), goap.State{"dest": "NYC"})
	require.NoError(t, err)
	_, err = g.Step(t.Context(), run.ID)
	require.NoError(t, err)
	_, err = g.Resume(t.Context(), run.ID)
	require.NoError(t, err)

	assert.Empty(t, calls[0].Summary())
	assert.Equal(t, "book: mend no seats", calls[1].Advice)
	assert.Contains(t, calls[1].Summary(), "book:\n  - Attempt 1: (dest=NYC)\n    Error: no seats\n")
	assert.Contains(t, calls[1].Summary(), "[GOALS TO KEEP IN MIND]\n  - {book: true}")
	assert.Equal(t, []string{"book: mend no seats true"}, recoverer.lessons)
}

func TestAPermanentVerdictSkipsRetriesButNeverOutranksTheAction(t *testing.T) {
	always := qos.ActionQos{MaxAttempts: 3, Idempotent: true, RetryIf: func(error) bool { return true }}
	for name, c := range map[string]struct {
		qos    qos.ActionQos
		err    error
		calls  int
		status graph.Status
	}{
		"plain":             {qos.Retry, errBroken, 1, graph.ActionFailed},
		"may have happened": {qos.Retry, qos.Unknown(errBroken), 3, graph.GoalAchieved},
		"unsafe, in doubt":  {qos.FireOnce, qos.Unknown(errBroken), 1, graph.InDoubt},
		"asked for a wait":  {qos.Retry, qos.RetryAfter(errBroken, time.Second), 3, graph.GoalAchieved},
		"RetryIf":           {always, errBroken, 3, graph.GoalAchieved},
		"recoverer panics":  {qos.Retry, errors.New("panic"), 3, graph.GoalAchieved},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				action := step("a", func(ctx context.Context, _ goap.State) (goap.State, error) {
					if graph.CallFrom(ctx).Attempt < 3 {
						return nil, c.err
					}
					return nil, nil
				})
				action.Qos = c.qos
				result, _ := build(t, graph.Config{Recoverer: &adviser{permanent: true}}, action).Invoke(t.Context(), want("a"), nil)
				assert.Equal(t, c.status, result.Status)
				assert.Len(t, result.Attempts, c.calls)
			})
		})
	}
}
