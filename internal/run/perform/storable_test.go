package perform_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
)

func TestAResultThatCannotBeStoredIsRejectedAndItsUndoGetsTheRest(t *testing.T) {
	for _, test := range []struct {
		key     string
		value   any
		message string
	}{
		{"rate", math.NaN(), `the value of "rate" cannot be stored`},
		{"text", "\xff", "it is not valid UTF-8"},
		{"\xff", 1, "it is not valid UTF-8"},
		{"page", strings.Repeat("x", 100), `the state is too large: 130 bytes of JSON, where the limit is 100; its largest key is "page", of 111`},
	} {
		action := goap.ActionSpec{Execute: returns(goap.State{"id": 1, test.key: test.value}, nil)}
		answer := execute(t.Context(), performer(t, settings{Stored: true, MaxState: 100}, action), pay)
		require.True(t, answer.Rejected, test.message)
		assert.True(t, answer.Fault.Permanent)
		assert.Contains(t, answer.Fault.Message, test.message)
		assert.Equal(t, goap.State{"id": 1}, answer.Output)

		assert.Nil(t, execute(t.Context(), performer(t, settings{}, action), pay).Fault, "a run in memory may hold anything")
	}
}

func TestAStateMayBeAsLargeAsTheLimit(t *testing.T) {
	state, changes := goap.State{"old": "gone"}, goap.State{"old": nil, "id": 1}
	assert.NoError(t, perform.Fits(state, changes, len(`{"id":1}`)))
	assert.Error(t, perform.Fits(state, changes, len(`{"id":1}`)-1))
}

func TestNoMoreIsDroppedFromAResultThanItTakesToFit(t *testing.T) {
	call := pay
	call.State = goap.State{"kept": strings.Repeat("x", 50)} // 61 bytes
	action := goap.ActionSpec{Execute: returns(goap.State{"id": 1, "page": strings.Repeat("x", 20)}, nil)}
	answer := execute(t.Context(), performer(t, settings{Stored: true, MaxState: 61 + len(`{"id":1}`)}, action), call)
	assert.Equal(t, goap.State{"id": 1}, answer.Output)
}

func TestAReadingThatCannotBeStoredIsAFailure(t *testing.T) {
	for _, stored := range []bool{true, false} {
		p := performer(t, settings{Stored: stored, Sensors: []sensor{returns(goap.State{"rate": math.Inf(1)}, nil)}}, goap.ActionSpec{})
		fault := p.Do(t.Context(), engine.Sense{State: pay.State}).(engine.SenseAnswer).Fault
		assert.Equal(t, stored, fault != nil && fault.Permanent)
	}
}
