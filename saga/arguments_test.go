package saga_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/saga"
)

func undoOf(t *testing.T, cfg saga.Config, pair saga.Pair, result any) (object, error) {
	pair.Action, pair.Undo = "book", "cancel"
	cfg.Pairs = []saga.Pair{pair}
	w := newWorld(t, cfg)
	w.do(saga.Call{Action: "book", Params: object{"user_id": "U-100", "seats": 1}}, result)
	if _, err := w.Rollback(t.Context()); err != nil {
		assert.Empty(t, w.undos)
		return nil, err
	}
	return w.undos[0].Args, nil
}

func schema(path string) saga.Pair { return saga.Pair{Schema: map[string]string{"x": path}} }

func TestTheArgumentsOfAnUndo(t *testing.T) {
	type booking struct {
		ID int64 `json:"bookingID"`
	}
	for name, c := range map[string]struct {
		pair   saga.Pair
		result any
		want   object
	}{
		"a path":                  {schema("result.legs[1].id"), object{"legs": []object{{"id": "a"}, {"id": "b"}}}, object{"x": "b"}},
		"a path into JSON text":   {schema("result.id"), ` {"id": "a"}`, object{"x": "a"}},
		"the whole result":        {schema("result"), "FL-1", object{"x": "FL-1"}},
		"a parameter":             {schema("params.user_id"), nil, object{"x": "U-100"}},
		"a function":              {saga.Pair{Args: func(s saga.Step) (object, error) { return object{"n": s.ID}, nil }}, nil, object{"n": 1}},
		"the one new id":          {saga.Pair{}, object{"user_id": "U-100", "request_id": "r", "paid": "yes", "b": object{"id": "x"}}, object{"id": "x"}},
		"a large id in a struct":  {saga.Pair{}, booking{1<<60 + 1}, object{"bookingID": json.Number("1152921504606846977")}},
		"an id equal to a count":  {saga.Pair{}, object{"id": 1}, object{"id": json.Number("1")}},
		"a mutual pair, no id":    {saga.Pair{Mutual: true}, "ok", object{"user_id": "U-100", "seats": json.Number("1")}},
		"the names that it needs": {saga.Pair{Params: []string{"booking_id", "user_id"}}, object{"bookingId": "b", "seat_id": "s"}, object{"booking_id": "b", "user_id": "U-100"}},
		"a plain id for a name":   {saga.Pair{Params: []string{"booking_id"}}, object{"id": "b", "seat_id": "s"}, object{"booking_id": "b"}},
	} {
		args, err := undoOf(t, saga.Config{}, c.pair, c.result)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, args, name)
	}
}

func TestAnUnclearUndoIsRefusedOrLeftToExtract(t *testing.T) {
	for want, c := range map[string]struct {
		pair   saga.Pair
		result any
	}{
		"the id could be booking_id or payment_id": {saga.Pair{}, object{"booking_id": "b", "payment_id": "p"}},
		"the id could be [0].id or [1].id":         {saga.Pair{}, []object{{"id": "a"}, {"id": "b"}}},
		"the call returned no id":                  {saga.Pair{}, object{"user_id": "U-100"}},
		"the call returned no booking_id":          {saga.Pair{Params: []string{"booking_id"}}, object{"payment_id": "p", "seat": object{"id": "s"}}},
		"there is no result.legs.2":                {schema("result.legs[2]"), object{"legs": []int{1}}},
	} {
		_, err := undoOf(t, saga.Config{}, c.pair, c.result)
		assert.ErrorIs(t, err, saga.ErrUnclear)
		assert.ErrorContains(t, err, want)

		extract := func(context.Context, saga.Step, saga.Pair) (object, error) { return object{"id": "chosen"}, nil }
		args, err := undoOf(t, saga.Config{Extract: extract}, c.pair, c.result)
		require.NoError(t, err)
		assert.Equal(t, object{"id": "chosen"}, args)
	}
}

func TestEachOfAMutualPairUndoesTheOther(t *testing.T) {
	w := newWorld(t, saga.Config{Pairs: []saga.Pair{{Action: "lock", Undo: "unlock", Mutual: true}}})
	w.do(saga.Call{Action: "lock", Params: object{"door": "front"}}, nil)
	w.do(saga.Call{Action: "unlock", Params: object{"door": "back"}}, nil)
	_, err := w.Rollback(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []any{"lock", "back", "unlock", "front"}, []any{w.undos[0].Action, w.undos[0].Args["door"], w.undos[1].Action, w.undos[1].Args["door"]})
}

func FuzzPaths(f *testing.F) {
	f.Add("result.legs[1].id", `{"legs": [1, {"id": 2}]}`)
	f.Add("params..", `[[`)
	f.Fuzz(func(t *testing.T, path, result string) {
		pair := schema(path)
		pair.Action, pair.Undo = "book", "cancel"
		if _, err := saga.New(t.Context(), saga.Config{Pairs: []saga.Pair{pair}, Undo: func(context.Context, saga.Undo) error { return nil }}); err != nil {
			assert.ErrorContains(t, err, "is not a path")
		} else if args, err := undoOf(t, saga.Config{}, pair, result); err != nil {
			assert.ErrorIs(t, err, saga.ErrUnclear)
		} else {
			assert.NotNil(t, args["x"])
		}
	})
}
