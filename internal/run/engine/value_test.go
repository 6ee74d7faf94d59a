package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

func TestToSpellOutAMissingKeyIsAChange(t *testing.T) {
	assert.Equal(t, goap.State{"paid": false, "n": 0}, engine.Changed(goap.State{"id": 1}, goap.State{"id": 1.0, "paid": false, "n": 0}))
}

// OnStuck and the questions about approvals go by this.
func TestStatesAreTheSameWhereNoConditionTellsTheirValuesApart(t *testing.T) {
	hash := func(value any) uint64 { return fold(t, event.Sensed{Changes: goap.State{"key": value}}).World.Hash }
	classes := [][]any{{nil, false, 0, 0.0}, {true}, {1, uint8(1), 1.0}, {2.5}, {"a"}, {"b"}, {[]int{1}, []int{2}}}
	seen := map[uint64]bool{}
	for _, class := range classes {
		seen[hash(class[0])] = true
		for _, value := range class {
			assert.Equal(t, hash(class[0]), hash(value), "%#v", value)
		}
	}
	assert.Len(t, seen, len(classes))
}

func TestWhatIsLeftOfABudgetIsExactForShortDecimals(t *testing.T) {
	left := engine.Less(goap.Resources{"a": 0.3, "b": 1, "c": 1.1}, goap.Resources{"a": 0.1, "b": 0.9, "c": 1})
	assert.Equal(t, goap.Resources{"a": 0.2, "b": 0.1, "c": 0.1}, left)
}
