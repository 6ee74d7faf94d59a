package temporalrun_test

import (
	"context"
	"crypto/rand"
	"flag"
	"log"
	"os"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/temporaltest"
	"google.golang.org/grpc"
)

// server suggests continuing as new after about 20 steps, so that a test can get there.
var server = &temporaltest.Server{Settings: []string{"limit.historyCount.suggestContinueAsNew=150"}}

func TestMain(m *testing.M) {
	if os.Getenv(workerVariable) != "" {
		log.Fatal(workerProcess())
	}
	// The tests mostly wait for the server's timers, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "6"); err != nil {
		log.Fatal(err)
	}
	defer server.Stop()
	m.Run()
}

// A site is a task queue that no other test uses, with a client for it.
type site struct {
	*temporalrun.Client
	tb       testing.TB
	temporal client.Client
	queue    string
}

func newSite(t *testing.T) *site {
	t.Parallel()
	return siteOn(t, server)
}

// skipIfShort leaves out a long test whose code the others have run under the race detector.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
}

func siteOn(tb testing.TB, s *temporaltest.Server) *site {
	c, queue := s.Client(tb), rand.Text()
	return &site{temporalrun.NewClient(c, temporalrun.ClientOptions{TaskQueue: queue}), tb, c, queue}
}

// troubled returns the site with a connection that calls before ahead of each call of a method. An error fails the call.
func (s *site) troubled(name string, before func(context.Context) error) *site {
	intercept := func(ctx context.Context, method string, in, out any, conn *grpc.ClientConn, send grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		if path.Base(method) == name {
			if err := before(ctx); err != nil {
				return err
			}
		}
		return send(ctx, method, in, out, conn, opts...)
	}
	opts := temporaltest.Options(server.Address(s.tb))
	opts.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(intercept)}
	c, err := client.Dial(opts)
	require.NoError(s.tb, err)
	s.tb.Cleanup(c.Close)
	return &site{temporalrun.NewClient(c, temporalrun.ClientOptions{TaskQueue: s.queue}), s.tb, c, s.queue}
}

// serve runs a worker until the test ends, or stop is called.
func (s *site) serve(actions []goap.ActionSpec, cfg graph.Config, opts temporalrun.WorkerOptions) (stop func()) {
	opts.TaskQueue = s.queue
	w, err := temporalrun.NewWorker(actions, cfg, opts)
	require.NoError(s.tb, err)
	return s.run(w)
}

func (s *site) run(w *temporalrun.Worker) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(s.tb, w.Run(ctx, s.temporal)) })
	stop = func() {
		cancel()
		running.Wait()
	}
	s.tb.Cleanup(stop)
	return stop
}

func (s *site) with(actions ...goap.ActionSpec) *site {
	s.serve(actions, graph.Config{}, temporalrun.WorkerOptions{LostAfter: 5 * time.Second})
	return s
}

// invoke returns how a run stands, whether or not it has reached its goal.
func (s *site) invoke(goal goals.Goal, state goap.State) *graph.Result {
	return s.settled(s.Invoke(s.tb.Context(), goal, state))
}

func (s *site) settled(result *graph.Result, err error) *graph.Result {
	s.tb.Helper()
	if err != nil {
		require.ErrorAs(s.tb, err, new(*graph.RunError))
	}
	return result
}

func (s *site) start(goal goals.Goal) (id string) {
	result, err := s.Start(s.tb.Context(), goal, nil)
	require.NoError(s.tb, err)
	return result.ID
}

func want(key string) goals.GoalSpec { return goals.GoalSpec{Conditions: goap.Conditions{key: true}} }

// step returns an action that gives the key of its name, and needs the others.
func step(name string, needs ...string) goap.ActionSpec {
	action := goap.ActionSpec{
		Name: name, Preconditions: goap.Conditions{}, Effects: goap.Effects{name: true},
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil },
	}
	for _, key := range needs {
		action.Preconditions[key] = true
	}
	return action
}

func undoable(action goap.ActionSpec) goap.ActionSpec {
	action.Compensate = func(ctx context.Context, _ goap.State) error { return ctx.Err() }
	return action
}

// held makes an action wait for release, or for the end of its context. It sends on began when it is called.
func held(action goap.ActionSpec) (_ goap.ActionSpec, began <-chan struct{}, release func()) {
	calls, released := make(chan struct{}, 100), make(chan struct{})
	action.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		calls <- struct{}{}
		select {
		case <-released:
			return nil, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return action, calls, sync.OnceFunc(func() { close(released) })
}

func actionsOf(result *graph.Result) (names []string) {
	for _, attempt := range result.Attempts {
		names = append(names, attempt.Action)
	}
	return names
}

func eventsOf[E event.Event](s *site, id string) (events []E) {
	journal, err := s.Journal(s.tb.Context(), id)
	assert.NoError(s.tb, err)
	for _, entry := range journal {
		if e, ok := entry.Event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 20*time.Millisecond)
}

// concurrently makes n calls of each, a number of them at once.
func concurrently(atOnce, n int, each func(i int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range atOnce {
		all.Go(func() {
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				each(i - 1)
			}
		})
	}
	all.Wait()
}
