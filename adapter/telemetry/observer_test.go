package telemetry_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/temporaltest"
	"github.com/goapher/goapher/qos"
)

func TestARunBecomesATreeOfSpansAndItsMetrics(t *testing.T) {
	l := newLab(t)
	ctx, request := l.tracer.Start(t.Context(), "request")
	_, err := l.graph(graph.Config{}, l.trip()...).Invoke(ctx, want("there"), nil)
	require.NoError(t, err)
	request.End()

	assert.Equal(t, tripTree, l.tree())
	assert.Equal(t, tripSeries(), l.series())
}

func TestOnTemporalTheTreeIsTheSameThoughTheActionsRunOnAnotherWorker(t *testing.T) {
	var server temporaltest.Server
	defer server.Stop()
	c, l := server.Client(t), newLab(t)
	actions := l.trip()
	for i := range actions {
		actions[i].TaskQueue = "far"
	}
	serving, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	for queue, observer := range map[string]*lab{temporalrun.DefaultTaskQueue: l, "far": newLab(t)} {
		cfg := graph.Config{Listeners: []graph.Listener{observer.Listen}}
		w, err := temporalrun.NewWorker(observer.Wrap(actions), cfg, temporalrun.WorkerOptions{Serve: []string{queue}})
		require.NoError(t, err)
		workers.Go(func() { assert.NoError(t, w.Run(serving, c)) })
	}

	ctx, request := l.tracer.Start(t.Context(), "request")
	_, err := temporalrun.NewClient(c, temporalrun.ClientOptions{}).Invoke(ctx, want("there"), nil)
	require.NoError(t, err)
	request.End()

	assert.Equal(t, tripTree, l.tree())
	assert.Equal(t, tripSeries(), l.series())
}

func TestParallelStepsOfManyRunsEachGetTheirOwnSpan(t *testing.T) {
	l := newLab(t)
	var actions []goap.ActionSpec
	for _, name := range []string{"left", "right"} {
		action := failing(name, name)
		action.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
			trace.SpanFromContext(ctx).AddEvent("attempt " + name)
			return nil, nil
		}
		actions = append(actions, action)
	}
	g, goal := l.graph(graph.Config{Parallel: 2}, actions...), want("left")
	goal.Conditions["right"] = true
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() {
			_, err := g.Invoke(t.Context(), goal, nil)
			assert.NoError(t, err)
		})
	}
	runs.Wait()

	assert.Equal(t, 40, strings.Count(l.tree(), "attempt"))
	for _, span := range l.spans.Ended() {
		if strings.HasPrefix(span.Name(), "attempt") && assert.Len(t, span.Events(), 1) {
			assert.Equal(t, span.Name(), span.Events()[0].Name)
		}
	}
}

func TestAnAttemptAfterAReplanIsNoRetry(t *testing.T) {
	l := newLab(t)
	_, err := l.graph(graph.Config{}, failing("fetch", "done", errors.New("busy"))).Invoke(t.Context(), want("done"), nil)
	require.NoError(t, err)
	assert.NotContains(t, l.series(), "retries fetch")
	assert.Equal(t, 1.0, l.series()["replans failure"])
}

func TestASuspendedRunHoldsNoSpanOpenAndARollbackDoesNotCountItTwice(t *testing.T) {
	l := newLab(t)
	book, pay := l.trip()[0], failing("pay", "paid", qos.Permanent(errors.New("declined")))
	pay.Preconditions, pay.RequireApproval = goap.Conditions{"booked": true}, true
	g := l.graph(graph.Config{Store: graph.NewMemoryStore(), ManualRollback: true}, book, pay)

	run, err := g.Submit(t.Context(), want("paid"), nil)
	require.NoError(t, err)
	assert.Zero(t, l.open())
	_, err = g.Resume(t.Context(), run.ID)
	require.ErrorContains(t, err, "awaiting_approval")
	assert.Zero(t, l.open())
	_, err = g.Approve(t.Context(), run.ID, nil)
	require.ErrorContains(t, err, "declined")
	_, err = g.Rollback(t.Context(), run.ID)
	require.NoError(t, err)

	series := l.series()
	assert.Equal(t, []float64{1, 1, 1}, []float64{series["runs awaiting_approval"], series["runs action_failed"], series["undos book succeeded"]})
}

func TestARunThatMovesBetweenWorkersAtAnyEntryIsCountedOnce(t *testing.T) {
	store := graph.NewMemoryStore()
	first := newLab(t)
	run, err := first.graph(graph.Config{Store: store}, first.trip()...).Invoke(t.Context(), want("there"), nil)
	require.NoError(t, err)
	journal, err := store.Journal(t.Context(), run.ID)
	require.NoError(t, err)

	for cut := range journal {
		l := newLab(t)
		for i, entry := range journal {
			if i == cut {
				l.Close()
			}
			l.Listen(t.Context(), entry)
		}
		assert.Zero(t, l.open(), "after entry %d", cut)
		for name, n := range l.series() {
			if strings.HasPrefix(name, "attempts") || strings.HasPrefix(name, "runs") || strings.HasPrefix(name, "undos") {
				assert.Equal(t, tripSeries()[name], n, "%s after entry %d", name, cut)
			}
		}
	}
}

func TestLabelsAndOpenRunsAreBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long, and on one goroutine")
	}
	const runs = 20_100
	l := newLab(t)
	for i := range runs {
		name := fmt.Sprint(i, strings.Repeat("x", 200))
		e := event.UndoFinished{Action: name, Spent: goap.Resources{name: 1}}
		l.Listen(t.Context(), event.Entry{Run: name, Seq: 9, Event: e})
	}
	assert.Equal(t, 20_000, l.open())

	series := l.series()
	assert.Len(t, series, 201+21)
	assert.EqualValues(t, runs-200, series["undos _OTHER succeeded"])
	for name := range series {
		require.Less(t, len(name), 100)
	}
	l.Close()
	assert.Zero(t, l.open())
}

func TestARunsSpanNamesAFallback(t *testing.T) {
	l := newLab(t)
	_, err := l.graph(graph.Config{}, failing("walk", "near")).Invoke(t.Context(), goals.FirstOf(want("there"), want("near")), nil)
	require.NoError(t, err)
	ended := l.spans.Ended()
	assert.Subset(t, ended[len(ended)-1].Attributes(), []attribute.KeyValue{
		attribute.String("goapher.goal", "{near: true}"), attribute.Bool("goapher.goal.fallback", true),
	})
}
