package graph_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func failWith(err error) execute {
	return func(context.Context, goap.State) (goap.State, error) { return nil, err }
}

// around returns an action whose work is a run of another graph.
func around(name string, inner *graph.Graph, goal goals.Goal, opts ...graph.RunOptions) goap.ActionSpec {
	return step(name, func(ctx context.Context, _ goap.State) (goap.State, error) {
		_, err := inner.Invoke(ctx, goal, nil, opts...)
		return nil, err
	})
}

func TestTheErrorOfARunIsClassedByHowTheRunEnded(t *testing.T) {
	refused := qos.RetryAfter(errBroken, 1)
	for name, c := range map[string]struct {
		change  func(pay, ship *goap.ActionSpec)
		unknown bool
	}{
		"an unsafe step stays": {func(_, _ *goap.ActionSpec) {}, true},
		"its undo failed": {func(pay, _ *goap.ActionSpec) {
			pay.Compensate = func(context.Context, goap.State) error { return errBroken }
		}, true},
		"it was undone":          {func(pay, _ *goap.ActionSpec) { pay.Compensate = undo }, false},
		"a harmless step stays":  {func(pay, _ *goap.ActionSpec) { pay.Qos = qos.Retry }, false},
		"the run is suspended":   {func(pay, _ *goap.ActionSpec) { pay.RequireApproval = true }, true},
		"an outcome stays open":  {func(pay, _ *goap.ActionSpec) { pay.Qos, pay.Execute = qos.Retry, failWith(context.DeadlineExceeded) }, true},
		"an inner attempt abort": {func(pay, _ *goap.ActionSpec) { pay.Execute = failWith(qos.Abort(qos.Permanent(errBroken))) }, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			pay, ship := step("pay", succeed), step("ship", failWith(refused), "pay")
			pay.Qos, ship.Qos = qos.FireOnce, qos.FireOnce
			c.change(&pay, &ship)
			_, err := build(t, graph.Config{}, pay, ship).Invoke(t.Context(), want("ship"), nil)
			assert.Equal(t, qos.Failure{Unknown: c.unknown}, qos.Classify(err), name)
		})
	}
}

func TestANestedRunThatHasPaidIsNotMadeAgain(t *testing.T) {
	charges := 0
	pay := step("pay", func(context.Context, goap.State) (goap.State, error) { charges++; return nil, nil })
	ship := step("ship", failWith(qos.NotApplied(errBroken)), "pay")
	pay.Qos, ship.Qos = qos.FireOnce, qos.FireOnce
	order := around("order", build(t, graph.Config{}, pay, ship), want("ship"))
	order.Qos = qos.ActionQos{MaxAttempts: 3}

	result, err := build(t, graph.Config{}, order).Invoke(t.Context(), want("order"), nil)
	assert.Equal(t, graph.InDoubt, result.Status)
	assert.Equal(t, 1, charges)
	assert.ErrorIs(t, err, errBroken)
}

// metered returns an action that costs a dollar each time, and adds that to a bill.
func metered(name string, bill *float64, err error) goap.ActionSpec {
	action := step(name, func(context.Context, goap.State) (goap.State, error) { *bill++; return nil, err })
	action.Uses = goap.Resources{"usd": 1}
	return action
}

func within(usd float64, goal goals.GoalSpec) goals.GoalSpec {
	goal.Budget = goap.Resources{"usd": usd}
	return goal
}

func TestNestedRunsShareTheBudgetAroundThem(t *testing.T) {
	var bill float64
	inner := build(t, graph.Config{}, metered("ask", &bill, errBroken))
	middle := build(t, graph.Config{}, around("middle", inner, want("ask")))
	outer := around("outer", middle, want("middle"))
	outer.Preconditions["first"] = true

	result, _ := build(t, graph.Config{}, metered("first", &bill, nil), outer).Invoke(t.Context(), within(3, want("outer")), nil)
	assert.Equal(t, graph.Terminated, result.Status)
	assert.Equal(t, 3.0, bill)
	assert.Equal(t, goap.Resources{"usd": 3}, result.Spend)
}

func TestRunsInsideOneAttemptShareWhatItDeclaresAndWhatIsLeft(t *testing.T) {
	var bill float64
	inner := build(t, graph.Config{}, metered("ask", &bill, nil))
	many := step("many", func(ctx context.Context, _ goap.State) (goap.State, error) {
		graph.Spend(ctx, "usd", 0.01) // which must not hide what the runs spend
		for range 10 {
			_, _ = inner.Invoke(ctx, want("ask"), nil)
		}
		return nil, nil
	})
	many.Uses = goap.Resources{"usd": 2}
	_, err := build(t, graph.Config{}, many).Invoke(t.Context(), within(3, want("many")), nil)
	require.NoError(t, err)
	assert.Equal(t, 3.0, bill)
}

func TestANestedRunStopsWhenAnotherHasSpentWhatItsPlanNeeds(t *testing.T) {
	var bill float64
	rival, last := build(t, graph.Config{}, metered("ask", &bill, nil)), metered("last", &bill, nil)
	last.Preconditions["first"] = true
	outer := step("outer", func(ctx context.Context, _ goap.State) (goap.State, error) {
		first := step("first", func(context.Context, goap.State) (goap.State, error) {
			_, err := rival.Invoke(ctx, want("ask"), nil)
			return nil, err
		})
		_, _ = build(t, graph.Config{}, first, last).Invoke(ctx, want("last"), nil)
		return nil, nil
	})
	_, err := build(t, graph.Config{}, outer).Invoke(t.Context(), within(1, want("outer")), nil)
	require.NoError(t, err)
	assert.Equal(t, 1.0, bill)
}

func TestANestedRunThatIsResumedCountsEachDollarOnce(t *testing.T) {
	var bill float64
	second := metered("second", &bill, nil)
	second.Preconditions["first"] = true
	inner := build(t, graph.Config{Store: graph.NewMemoryStore()}, metered("first", &bill, nil), second)
	_, err := inner.Submit(t.Context(), want("second"), nil, graph.RunOptions{ID: "inner"})
	require.NoError(t, err)
	_, err = inner.Step(t.Context(), "inner")
	require.NoError(t, err)

	outer := around("outer", inner, want("second"), graph.RunOptions{ID: "inner"})
	result, err := build(t, graph.Config{}, outer).Invoke(t.Context(), within(1, want("outer")), nil)
	require.NoError(t, err)
	assert.Equal(t, goap.Resources{"usd": 1}, result.Spend)
}

func TestWhatAnActionReportsReplacesWhatItsNestedRunSpent(t *testing.T) {
	ask := step("ask", succeed)
	ask.Uses = goap.Resources{"usd": 1, "tokens": 50}
	inner := build(t, graph.Config{}, ask)
	outer := step("outer", func(ctx context.Context, _ goap.State) (goap.State, error) {
		result, err := inner.Invoke(ctx, want("ask"), nil)
		graph.Spend(ctx, "usd", result.Spend["usd"]+0.25)
		return nil, err
	})
	result, err := build(t, graph.Config{}, outer).Invoke(t.Context(), want("outer"), nil)
	require.NoError(t, err)
	assert.Equal(t, goap.Resources{"usd": 1.25, "tokens": 50}, result.Spend)
}
