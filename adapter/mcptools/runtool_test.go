package mcptools_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// takes returns an Execute that counts its calls, and returns err after d.
func takes(d time.Duration, calls *atomic.Int32, err error) func(context.Context, goap.State) (goap.State, error) {
	return func(ctx context.Context, _ goap.State) (goap.State, error) {
		calls.Add(1)
		select {
		case <-time.After(d):
			return nil, err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// slowRelease tests for a minute, and then ships, which ends with err.
func slowRelease(err error) (dom *domain.Domain, tests, shipments *atomic.Int32) {
	dom, tests, shipments = release(), new(atomic.Int32), new(atomic.Int32)
	dom.Config.Store = graph.NewMemoryStore()
	dom.Actions[0].Execute, dom.Actions[1].Execute = takes(time.Minute, tests, nil), takes(0, shipments, err)
	return dom, tests, shipments
}

func sessionWith(t *testing.T, dom *domain.Domain, opts *mcp.ClientOptions) *mcp.ClientSession {
	ours, theirs := mcp.NewInMemoryTransports()
	must(must(mcptools.NewServer(dom)).Connect(t.Context(), theirs, nil))
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, opts).Connect(t.Context(), ours, nil))
	t.Cleanup(func() { _ = session.Close() })
	return session
}

type runAnswer struct {
	ID, Instruction string
	Status          graph.Status
}

// callRun returns the zero answer if ctx ends first.
func callRun(ctx context.Context, t *testing.T, session *mcp.ClientSession, arguments string) (answer runAnswer) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "run", Arguments: json.RawMessage(arguments)})
	if ctx.Err() == nil && assert.NoError(t, err) {
		assert.NoError(t, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &answer))
	}
	return answer
}

func TestARunReportsProgressDuringOneLongAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dom, _, _ := slowRelease(nil)
		heard, count, messages := time.Now(), 0.0, map[string]int{}
		session := sessionWith(t, dom, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) {
			assert.LessOrEqual(t, time.Since(heard), 5*time.Second)
			assert.Greater(t, n.Params.Progress, count)
			heard, count = time.Now(), n.Params.Progress
			messages[n.Params.Message]++
		}})
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "run", Meta: mcp.Meta{"progressToken": "p"}}))
		synctest.Wait()
		assert.False(t, result.IsError)
		assert.GreaterOrEqual(t, messages["test: attempt 1"], 12)
	})
}

func TestEqualCallsShareARunUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dom, tests, shipments := slowRelease(nil)
		session := sessionWith(t, dom, nil)
		impatient, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()

		var wg sync.WaitGroup
		var equal, named, other runAnswer
		wg.Go(func() { callRun(impatient, t, session, `{"id": "first"}`) })
		synctest.Wait()
		wg.Go(func() { equal = callRun(t.Context(), t, session, `{"state": {"version": "1.0"}}`) })
		wg.Go(func() { named = callRun(t.Context(), t, session, `{"id": "first"}`) })
		wg.Go(func() { other = callRun(t.Context(), t, session, `{"state": {"version": "2.0"}}`) })
		wg.Wait()
		assert.Equal(t, runAnswer{ID: "first", Status: graph.GoalAchieved}, equal)
		assert.Equal(t, equal, named)
		assert.NotEqual(t, "first", other.ID)
		assert.Equal(t, []int32{2, 2}, []int32{tests.Load(), shipments.Load()})

		assert.NotEqual(t, "first", callRun(t.Context(), t, session, `{}`).ID)
		assert.EqualValues(t, 3, shipments.Load())
	})
}

func TestACallThatIsRepeatedAfterATimeoutCarriesTheRunOn(t *testing.T) {
	for name, cleanup := range map[string]time.Duration{"once it is paused": 0, "while it is stopping": 2 * time.Second} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dom, tests, shipments := slowRelease(nil)
				store := must(sqlitestore.Open(t.Context(), t.TempDir()+"/runs.db"))
				t.Cleanup(func() { _ = store.Close() })
				dom.Config.Store = store
				dom.Actions[0].Execute = takes(0, tests, nil)
				dom.Actions[1].Qos = qos.Retry
				dom.Actions[1].Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
					defer time.Sleep(cleanup)
					return takes(time.Minute, shipments, nil)(ctx, s)
				}
				session := sessionWith(t, dom, nil)
				impatient, cancel := context.WithTimeout(t.Context(), 30*time.Second)
				defer cancel()
				callRun(impatient, t, session, `{}`)
				time.Sleep(time.Second)

				assert.Equal(t, graph.GoalAchieved, callRun(t.Context(), t, session, `{}`).Status)
				assert.Equal(t, []int32{1, 2}, []int32{tests.Load(), shipments.Load()})
			})
		})
	}
}

func TestASuspendedRunSaysNotToRetryAndIsNotStartedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dom, _, shipments := slowRelease(qos.Unknown(errors.New("no reply")))
		session := sessionWith(t, dom, nil)
		first := callRun(t.Context(), t, session, `{}`)
		assert.Equal(t, graph.InDoubt, first.Status)
		assert.Regexp(t, `^Do not retry.*`+first.ID, first.Instruction)
		assert.Equal(t, first, callRun(t.Context(), t, session, `{}`))
		assert.EqualValues(t, 1, shipments.Load())

		must(must(graph.New(dom.Actions, dom.Config)).Resolve(t.Context(), first.ID, graph.Resolution{Applied: true}))
		assert.NotEqual(t, first.ID, callRun(t.Context(), t, session, `{}`).ID)
	})
}

func TestAStoredRunIsJoinedOnlyByTheStateThatItBeganWith(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dom, _, _ := slowRelease(qos.Unknown(errors.New("no reply")))
		callRun(t.Context(), t, sessionWith(t, dom, nil), `{"id": "old", "state": {"version": "2.0"}}`)
		restarted := sessionWith(t, dom, nil)
		assert.Equal(t, graph.InDoubt, callRun(t.Context(), t, restarted, `{"id": "old"}`).Status)
		assert.NotEqual(t, "old", callRun(t.Context(), t, restarted, `{}`).ID)
		assert.Equal(t, "old", callRun(t.Context(), t, restarted, `{"state": {"version": "2.0"}}`).ID)
	})
}

func TestTheRunBehindAToolSharesItsDoubtItsSpendAndTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		shipping   error
		unsafeTest bool
		budget     float64
		status     graph.Status
		usd        float64
		shipments  int
	}{
		"it succeeds":              {nil, false, 10, graph.GoalAchieved, 4, 1},
		"it is in doubt":           {qos.Unknown(errors.New("no reply")), false, 10, graph.InDoubt, 4, 1},
		"it leaves an unsafe step": {qos.NotApplied(errors.New("closed")), true, 10, graph.InDoubt, 4, 1},
		"it leaves nothing":        {errors.New("rejected"), false, 10, graph.ActionFailed, 4, 1},
		"it costs too much":        {nil, false, 3, graph.ActionFailed, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dom, _, shipments := slowRelease(c.shipping)
				dom.Actions[0].Uses, dom.Actions[1].Uses = goap.Resources{"usd": 2}, goap.Resources{"usd": 2}
				if c.unsafeTest {
					dom.Actions[0].Qos = qos.FireOnce
				}
				action := must(offer(t, dom).Action(goap.ActionSpec{Name: "run"}, mcptools.Binding{}))
				goal := goals.GoalSpec{Conditions: goap.Conditions{"run": goap.Present()}, Budget: goap.Resources{"usd": c.budget}}
				result, err := must(graph.New([]goap.ActionSpec{action}, graph.Config{})).Invoke(t.Context(), goal, nil)
				require.Equal(t, c.status, result.Status, err)
				assert.Equal(t, c.usd, result.Spend["usd"])
				assert.EqualValues(t, c.shipments, shipments.Load())
			})
		})
	}
}
