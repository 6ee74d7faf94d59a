package recovery

import (
	"errors"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
)

func TestACallThatMayHaveHappenedIsNotRepeatedAndNeverReadsAsNotApplied(t *testing.T) {
	for name, c := range map[string]struct {
		q   qos.ActionQos
		err error
	}{
		"a nil pointer":                   {qos.FireOnce, (*fs.PathError)(nil)},
		"text":                            {qos.FireOnce, errors.New("Error: socket hang up")},
		"strict, and diagnosed permanent": {qos.AtMostOnce, errors.New("permission denied")},
	} {
		tool, calls := scripted("pay", c.q, c.err)
		r := reflector(t, ReflectorConfig{}, tool)
		first := reflection(t.Context(), t, r, "pay", nil)
		assert.True(t, qos.Classify(first).Unknown, name)
		assert.Contains(t, first.Message, doubtAdvice, name)

		second := reflection(t.Context(), t, r, "pay", nil)
		assert.ErrorIs(t, second, ErrInDoubt, name)
		assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(second), name)
		assert.Equal(t, 1, *calls, name)
	}
}

func TestOnExhaustedBansTheCallOrEndsTheAgent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := qos.NotApplied(errors.New("busy"))
		tool, calls := scripted("pay", qos.AtMostOnce, busy)
		r := reflector(t, ReflectorConfig{}, tool)
		assert.ErrorIs(t, reflection(t.Context(), t, r, "pay", args{"card": 1}), busy)
		assert.Contains(t, reflection(t.Context(), t, r, "pay", args{"card": 1}).Message, banAdvice)
		assert.Equal(t, 3, *calls)
		assert.ErrorIs(t, reflection(t.Context(), t, r, "pay", args{"card": 2}), busy)
		assert.Equal(t, 6, *calls)

		tool, calls = scripted("pay", qos.ActionQos{MaxAttempts: 2, OnExhausted: qos.ExhaustedAbort}, busy)
		_, err := reflector(t, ReflectorConfig{}, tool).Call(t.Context(), "pay", nil)
		require.ErrorIs(t, err, busy)
		assert.NotErrorAs(t, err, new(*ToolError))
		assert.Equal(t, 2, *calls)
	})
}

func TestARefusalDoesNotHideAnEarlierAttemptThatMayHaveHappened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, _ := scripted("put", qos.Retry, qos.Unknown(errors.New("slow")), qos.NotApplied(errors.New("busy")))
		failed := reflection(t.Context(), t, reflector(t, ReflectorConfig{}, tool), "put", nil)
		assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(failed))
	})
}

func TestToolsInOneGroupShareItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group, err := qos.NewGroup(qos.NewGroupStore(), "search", qos.GroupQos{Rate: qos.Rate{Calls: 1, Per: time.Minute}})
		require.NoError(t, err)
		q := qos.ActionQos{MaxAttempts: 2, Idempotent: true, Group: group}
		web, _ := scripted("web", q, errRefused, "found")
		news, _ := scripted("news", q, "found")
		r, began := reflector(t, ReflectorConfig{}, web, news), time.Now()
		for _, tool := range []string{"web", "news"} {
			_, err := r.Call(t.Context(), tool, nil)
			require.NoError(t, err)
		}
		assert.Equal(t, 2*time.Minute, time.Since(began))
	})
}
