package cases

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// World is what one run of a row acts on. It keeps a list of the calls, outside the run.
type World struct {
	Actions []goap.ActionSpec
	Config  graph.Config

	row   Case
	mu    sync.Mutex
	calls []string
}

// NewWorld returns the row's actions and settings. pause pauses the run from within an attempt.
func (c Case) NewWorld(pause func(context.Context) error) *World {
	w := &World{row: c, Config: graph.Config{Policy: c.Policy, Parallel: c.Parallel}}
	for _, action := range c.Actions {
		w.Actions = append(w.Actions, w.spec(action, pause))
	}
	if c.Stuck != nil {
		c.Stuck(&w.Config)
	}
	if c.BrokenSensor {
		var readings atomic.Int64
		w.Config.Sensors = []graph.Sensor{func(context.Context, goap.State) (goap.State, error) {
			if readings.Add(1) == 2 {
				return nil, qos.Permanent(errors.New("unplugged"))
			}
			return nil, nil
		}}
	}
	return w
}

func (w *World) spec(a Action, pause func(context.Context) error) goap.ActionSpec {
	gives := cmp.Or(a.Gives, "done")
	spec := goap.ActionSpec{Name: a.Name, Preconditions: facts(a.Needs), Effects: facts(gives), Cost: cmp.Or(a.Cost, 1), Qos: a.Qos}
	spec.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) {
		switch err := w.call(a.Name, a.Replies); {
		case errors.Is(err, errDeclined):
			return goap.State{gives: false}, nil
		case errors.Is(err, errPause):
			return nil, pause(ctx)
		default:
			return nil, err
		}
	}
	if a.Undos != nil {
		spec.Compensate = func(context.Context, goap.State) error { return w.call("-"+a.Name, a.Undos) }
		spec.CompensateQos.MaxAttempts = 1
	}
	if a.Findings != nil {
		spec.Reconcile = func(context.Context, goap.State) (goap.State, bool, error) {
			err := w.call("?"+a.Name, a.Findings)
			if errors.Is(err, errNotHappened) {
				return nil, false, nil
			}
			return nil, err == nil, err
		}
	}
	if a.With != nil {
		a.With(&spec)
	}
	return spec
}

// facts reads "a !b" as a: true and b: false.
func facts(text string) map[string]any {
	all := map[string]any{}
	for word := range strings.FieldsSeq(text) {
		all[strings.TrimPrefix(word, "!")] = word[0] != '!'
	}
	return all
}

// call notes a call, and returns its reply.
func (w *World) call(name string, replies []error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	earlier := count(w.calls, name)
	w.calls = append(w.calls, name)
	if len(replies) == 0 {
		return nil
	}
	return replies[min(earlier, len(replies)-1)]
}

// Check asserts that a run came out as the row says.
func (w *World) Check(t *testing.T, result *graph.Result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c, calls := w.row, strings.Fields(w.row.Calls)
	assert.Equal(t, c.Status, result.Status, result.Reason)
	assert.Equal(t, c.Replans, result.Replans, "replans")
	assert.Equal(t, c.Compensated, strings.Join(result.Compensated, " "), "compensated")
	assert.Equal(t, c.MaybeApplied, strings.Join(result.MaybeApplied, " "), "maybe applied")
	assert.Equal(t, c.NoUndo, strings.Join(result.NoUndo, " "), "no undo")
	assert.Equal(t, c.NeedsAttention, result.NeedsAttention, "needs attention")
	assert.Equal(t, c.Fallback, result.Fallback, "fallback")
	if c.Parallel > 1 {
		assert.ElementsMatch(t, calls, w.calls)
		assert.WithinDuration(t, result.Attempts[0].Started, result.Attempts[1].Started, 0, "the first two steps begin together")
	} else {
		assert.Equal(t, calls, w.calls)
	}
	assert.Len(t, result.Attempts, len(slices.DeleteFunc(calls, func(call string) bool { return call[0] == '?' || call[0] == '-' })))
}
