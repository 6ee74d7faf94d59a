package saga_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

func TestACallThatMayHaveHappenedIsInDoubt(t *testing.T) {
	lost := errors.New("curl: (52) Empty reply from server")
	for name, c := range map[string]struct {
		action    string
		err       error
		cancelled bool
		want      saga.Status
	}{
		"plain":             {"book", errBroken, false, saga.Failed},
		"cut short":         {"book", errBroken, true, saga.InDoubt},
		"a nil pointer":     {"book", (*qos.HTTPError)(nil), false, saga.InDoubt},
		"text":              {"book", lost, false, saga.InDoubt},
		"marked text":       {"book", qos.NotApplied(lost), false, saga.Failed},
		"text of a look-up": {"search", lost, false, saga.Failed},
	} {
		w := newWorld(t, saga.Config{})
		ctx, cancel := context.WithCancel(t.Context())
		_, err := w.Do(ctx, saga.Call{Action: c.action}, func(context.Context, saga.Step) (any, error) {
			if c.cancelled {
				cancel()
			}
			return nil, c.err
		})
		cancel()
		assert.Equal(t, c.want, w.Snapshot()[0].Status, name)
		assert.Equal(t, c.want == saga.InDoubt, qos.Classify(err).Unknown, name)
	}
}

func TestFailSettlesADoubtWhateverItsText(t *testing.T) {
	w := newWorld(t, saga.Config{})
	step, err := w.Record(t.Context(), saga.Call{Action: "book"})
	require.NoError(t, err)
	require.NoError(t, w.Fail(t.Context(), step.ID, (*qos.HTTPError)(nil)))
	require.Equal(t, saga.InDoubt, w.Snapshot()[0].Status)
	require.NoError(t, w.Fail(t.Context(), step.ID, errors.New("the connection was reset, and there is no booking")))
	assert.Equal(t, saga.Failed, w.Snapshot()[0].Status)
}

func TestAnIncompleteRollbackNeverSaysThatNothingHappened(t *testing.T) {
	for exhausted, kept := range map[qos.Exhausted][]int{qos.ExhaustedReplan: nil, qos.ExhaustedAbort: {1}} {
		w := newWorld(t, saga.Config{Qos: qos.ActionQos{MaxAttempts: 1, OnExhausted: exhausted}})
		w.book("", "FL-1", nil)
		w.book("", "HT-2", nil)
		w.onUndo = func(undo saga.Undo) error {
			if undo.Step.ID == 2 {
				return qos.NotApplied(errBroken)
			}
			return nil
		}
		report, err := w.Rollback(t.Context())
		require.ErrorIs(t, err, saga.ErrIncomplete)
		assert.True(t, qos.Classify(err).Unknown)
		assert.Equal(t, []int{2}, ids(report.Failed))
		assert.Equal(t, kept, ids(report.Kept))
		assert.Len(t, w.undos, 2-len(kept))
	}
}

// lostStore cannot be reached once a step has been made.
type lostStore struct{}

func (lostStore) Load(context.Context) ([]saga.Step, error) { return nil, nil }

func (lostStore) Save(_ context.Context, steps ...saga.Step) error {
	if steps[0].Status == saga.Pending {
		return nil
	}
	return qos.NotApplied(errBroken)
}

func TestAStoresRefusalDoesNotSpeakForACallThatHappened(t *testing.T) {
	w := newWorld(t, saga.Config{Store: lostStore{}})
	_, err := w.Do(t.Context(), saga.Call{Action: "book"}, func(context.Context, saga.Step) (any, error) { return "FL-1", nil })
	require.ErrorIs(t, err, errBroken)
	assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(err))
}
